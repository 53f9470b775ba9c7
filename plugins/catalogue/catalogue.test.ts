import { createAmazonBedrock } from '@ai-sdk/amazon-bedrock'
import { createAzure } from '@ai-sdk/azure'
import { createVertex } from '@ai-sdk/google-vertex'
import { createVertexAnthropic } from '@ai-sdk/google-vertex/anthropic'
import { createOpenAI } from '@ai-sdk/openai'
import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import { calcPrice, findProvider } from '@pydantic/genai-prices'
import { expect, test } from 'vitest'
import { priceStep } from '../../core/shapes/usage.js'
import { testTeam } from '../../testing/index.js'
import { budget, modelAgent } from '../index.js'
import { lookUp } from './look-up.js'

const apiKey = 'made-up'
const baseURL = 'https://models.invalid/v1'
const providers = { anthropic: { apiKey }, openrouter: { apiKey }, azure: { baseURL }, local: { baseURL } }

async function specOf(member, plugins = []) {
  const team = await testTeam({ members: [{ name: 'm', ...member }], plugins: [modelAgent({ providers }), ...plugins] })
  return (await team.diagnose())[1]
}

test.each(['anthropic', 'openai', 'google', 'openrouter', 'aws', 'azure'])(
  "every model of %s costs what the catalogue's own code says",
  (providerId) => {
    let compared = 0
    for (const { id } of findProvider({ providerId }).models) {
      const { price } = lookUp(providerId, id)
      for (const inputTokens of [9000, 200_000, 200_001, 900_000]) {
        const usage = {
          input_tokens: inputTokens,
          cache_read_tokens: 3000,
          cache_write_tokens: 2000,
          output_tokens: 500,
        }
        const theirs = calcPrice(usage, id, { providerId })
        const step = { inputTokens, cachedInputTokens: 3000, cacheWriteTokens: 2000, outputTokens: 500 }
        if (!price) expect(theirs?.model_price.input_mtok, id).toBeUndefined()
        else expect(priceStep(step, price).costUsd, id).toBeCloseTo(theirs.total_price, 9)
      }
      if (price) compared++
    }
    expect(compared).toBeGreaterThan(10)
  },
)

test.each([
  ['anthropic/claude-haiku-4-5', 1],
  [createAmazonBedrock({ region: 'us-east-1', apiKey })('us.anthropic.claude-sonnet-4-5-20250929-v1:0'), 3.3],
  [createVertexAnthropic({ project: 'p', location: 'global' })('claude-sonnet-4-5@20250929'), 3],
  [createVertex({ apiKey })('gemini-2.5-pro'), 1.25],
  [createAzure({ resourceName: 'r', apiKey })('gpt-5'), 1.25],
  ['local/gpt-5', undefined],
  ['azure/gpt-5', undefined],
  ['ollama/gpt-oss-20b', undefined],
  [createOpenAI({ baseURL, apiKey }).chat('gpt-oss-20b'), undefined],
  [createOpenAICompatible({ name: 'mine', baseURL })('claude-haiku-4-5'), undefined],
])('only a vendor that sends a bill has a price (%#)', async (model, input) => {
  expect((await specOf({ model })).price?.input).toBe(input)
})

test('the config overrides the price and the window, each alone', async () => {
  const model = 'anthropic/claude-haiku-4-5'
  const typed = await specOf({ model, price: { input: 8, output: 9 } })
  expect([typed.price, typed.contextWindow]).toEqual([{ input: 8, cacheWrite: 10, output: 9 }, 200_000])
  expect(await specOf({ model, contextWindow: 5000 })).toMatchObject({ contextWindow: 5000, price: { input: 1 } })
})

test("the price is that of the model which a plugin's tap chose", async () => {
  const apply = (swarm) =>
    swarm.hooks.onSpawn.tap('route', (spec) => ({ ...spec, model: 'anthropic/claude-haiku-4-5' }))
  const spec = await specOf({ model: 'anthropic/claude-opus-4-1' }, [
    budget({ maxCostUsd: 1 }),
    { name: 'route', apply },
  ])
  expect(spec.price.input).toBe(1)
})

test("a spawned member's cache writes on OpenRouter are priced", async () => {
  const usage = {
    prompt_tokens: 10_000,
    completion_tokens: 1000,
    prompt_tokens_details: { cached_tokens: 5000, cache_write_tokens: 4000 },
  }
  const chunk = { choices: [{ delta: { content: 'Done.' }, finish_reason: 'stop' }], usage }
  const member = { name: 'm', model: 'openrouter/anthropic/claude-haiku-4.5', prompt: 'Go' }
  const apply = (swarm) => swarm.hooks.onRun.tap('hire', async () => void (await swarm.members.spawn(member)))
  const team = await testTeam({ plugins: [modelAgent({ providers }), { name: 'hire', apply }] })
  team.system.fetch = async () => new Response(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`)

  const result = await team.run()

  expect(result.usage.costUsd).toBeCloseTo((1000 + 5000 * 0.1 + 4000 * 1.25 + 1000 * 5) / 1e6, 9)
})
