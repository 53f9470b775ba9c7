import { json } from 'node:stream/consumers'
import { createAmazonBedrock } from '@ai-sdk/amazon-bedrock'
import { createBedrockAnthropic } from '@ai-sdk/amazon-bedrock/anthropic'
import { createAzure } from '@ai-sdk/azure'
import { createVertex } from '@ai-sdk/google-vertex'
import { createVertexAnthropic } from '@ai-sdk/google-vertex/anthropic'
import { LLMock } from '@copilotkit/aimock'
import { memfs } from 'memfs'
import { createTeam } from 'swarmup'
import { expect, onTestFinished, test } from 'vitest'
import { serve } from '../../tests/support/model-server.js'

const KEY = 'made-up-key-0001'
const aws = { region: 'us-east-1', apiKey: KEY }
const CLOUDS = {
  bedrock: (baseURL, id = 'us.anthropic.claude-sonnet-5-5') => createAmazonBedrock({ ...aws, baseURL })(id),
  bedrockAnthropic: (baseURL) => createBedrockAnthropic({ ...aws, baseURL })('us.anthropic.claude-sonnet-5-5'),
  vertex: (baseURL) => createVertex({ apiKey: KEY, baseURL })('gemini-3.5-flash'),
  vertexAnthropic: (baseURL) =>
    createVertexAnthropic({ baseURL, generateAuthToken: async () => KEY })('claude-sonnet-5-5'),
  azure: (baseURL) => createAzure({ apiKey: KEY, baseURL })('gpt-5'),
}

function teamWith(config, env = {}) {
  const { fs, vol } = memfs({ '/p/a': `The key is ${KEY}` })
  let secrets
  const plugins = [{ name: 'spy', apply: (swarm) => void (secrets = swarm.secrets) }]
  return { team: createTeam({ ...config, plugins }, { fs, env, cwd: '/p', home: '/h' }), vol, secrets }
}

async function firstRequest(make, settings) {
  let body
  const url = await serve(async (request, response) => {
    body = await json(request)
    response.writeHead(400).end('{"message":"Enough"}')
  })
  await teamWith({ model: make(url), ...settings }).team.run('Go')
  return body
}

test.each([
  ['bedrock', 'cachePoint'],
  ['bedrockAnthropic', 'cache_control'],
  ['vertexAnthropic', 'cache_control'],
])('Claude through %s gets cache points', async (cloud, mark) => {
  const { system, messages } = await firstRequest(CLOUDS[cloud])

  expect(system.at(-1)).toHaveProperty(mark)
  expect(messages.at(-1).content.at(-1)).toHaveProperty(mark)
})

test('a Bedrock model that has no cache gets none', async () => {
  const body = await firstRequest((url) => CLOUDS.bedrock(url, 'meta.llama3-3-70b-instruct-v1:0'))

  expect(JSON.stringify(body)).not.toContain('cachePoint')
})

test.each(['azure', 'openai'])("Azure gets OpenAI's defaults, beside options under %s", async (name) => {
  const body = await firstRequest(CLOUDS.azure, { providerOptions: { [name]: { reasoningEffort: 'low' } } })

  expect(body).toMatchObject({ store: false, prompt_cache_key: expect.any(String), reasoning: { effort: 'low' } })
  expect(new Set(body.tools.map(({ strict }) => strict))).toEqual(new Set([false]))
})

test.each([
  ['bedrock', 'AWS_SECRET_ACCESS_KEY'],
  ['bedrockAnthropic', 'AWS_BEARER_TOKEN_BEDROCK'],
  ['vertex', 'GOOGLE_VERTEX_API_KEY'],
  ['vertexAnthropic', 'GOOGLE_PRIVATE_KEY'],
  ['azure', 'AZURE_API_KEY'],
])('with %s, %s is kept from commands, and only then', async (cloud, variable) => {
  const env = { [variable]: KEY, AWS_REGION: 'us-east-1' }
  const model = CLOUDS[cloud](await serve(() => {}))

  expect(teamWith({ members: [{ name: 'ann', model }] }, env).secrets.scrub(env)).toEqual({ AWS_REGION: 'us-east-1' })
  expect(teamWith({}, env).secrets.scrub(env)).toEqual(env)
})

test.each(['bedrock', 'azure'])('%s runs a tool and ends, and its key is in no stored file', async (cloud) => {
  const replies = [{ toolCalls: [{ name: 'Read', arguments: '{"file_path":"a"}' }] }, { content: 'Read.' }]
  const mock = new LLMock({ port: 0, host: '127.0.0.1' })
  mock.addFixture({ match: { predicate: () => true }, response: () => replies.shift() })
  onTestFinished(() => mock.stop())
  const model = CLOUDS[cloud]((await mock.start()) + (cloud === 'azure' ? '/v1' : ''))
  const { team, vol } = teamWith({ model }, { [cloud === 'azure' ? 'AZURE_API_KEY' : 'AWS_SESSION_TOKEN']: KEY })

  expect(await team.run('Go')).toMatchObject({ status: 'done', text: 'Read.' })
  expect(JSON.stringify(vol.toJSON('/h'))).toContain('The key is [redacted]')
  expect(JSON.stringify(vol.toJSON('/h'))).not.toContain(KEY)
})
