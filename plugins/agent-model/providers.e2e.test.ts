import { json } from 'node:stream/consumers'
import { LLMock } from '@copilotkit/aimock'
import { memfs } from 'memfs'
import { createTeam } from 'swarmup'
import { modelAgent } from 'swarmup/plugins'
import { describe, expect, onTestFinished, test } from 'vitest'
import { serve } from '../../tests/support/model-server.js'
import { until } from '../../tests/support/project.js'

const PATHS = { anthropic: '/v1', openai: '/v1', google: '/v1beta', openrouter: '/v1', ollama: '/v1', custom: '/v1' }
const MODELS = {
  anthropic: 'claude-sonnet-5-5',
  openai: 'gpt-5',
  google: 'gemini-3.5-flash',
  openrouter: 'anthropic/claude-sonnet-5.5',
  ollama: 'qwen3',
  custom: 'any',
}
const usage = {
  prompt_tokens: 50,
  completion_tokens: 5,
  input_tokens: 50,
  output_tokens: 5,
  promptTokenCount: 50,
  candidatesTokenCount: 5,
}
const read = (file_path) => ({ name: 'Read', arguments: JSON.stringify({ file_path }) })

async function mockServer(replies) {
  const mock = new LLMock({ port: 0, host: '127.0.0.1' })
  mock.addFixture({
    match: { predicate: () => true },
    response: Array.isArray(replies) ? () => replies.shift() : replies,
    chunkSize: 4,
  })
  onTestFinished(() => mock.stop())
  return mock.start()
}

/** Hosts of one team, which reach the server through the real provider package. */
function teamOn(provider, url) {
  const { fs } = memfs({ '/p/a': 'FILE A', '/p/b': 'FILE B' })
  const bodies = []
  const events = []
  const spy = (address, init) => {
    bodies.push(JSON.parse(init.body))
    return fetch(address, init)
  }
  function run(goal) {
    const plugins = [
      modelAgent({ providers: { [provider]: { baseURL: url + PATHS[provider], apiKey: 'made-up-key-0001' } } }),
    ]
    const team = createTeam(
      { model: `${provider}/${MODELS[provider]}`, plugins },
      { fs, env: {}, fetch: spy, cwd: '/p', home: '/h' },
    )
    team.hooks.onEvent.tap('test', (event) => void events.push(event))
    return team.run(goal)
  }
  return { run, bodies, events }
}

const bytesOf = (part) => JSON.stringify(part, (key, value) => (key === 'cache_control' ? undefined : value))
const prefixOf = (body) =>
  [
    body.tools,
    body.system,
    body.systemInstruction,
    body.instructions,
    ...(body.messages ?? body.input ?? body.contents),
  ].map(bytesOf)

/** Each request begins with the whole of the one before it. */
function expectRepeats(bodies) {
  for (const [index, next] of bodies.slice(1).entries()) {
    const before = prefixOf(bodies[index])
    expect(prefixOf(next).slice(0, before.length), `request ${index + 1}`).toEqual(before)
  }
}

describe.each(Object.keys(PATHS))('%s', (provider) => {
  test('streams, makes parallel calls, counts usage, and repeats its prompt exactly, also from disk', async () => {
    const finishReason = provider === 'google' ? 'stop' : undefined
    const url = await mockServer([
      { toolCalls: [read('a'), read('b')], usage, finishReason },
      { content: 'Both are read.', usage },
      { content: 'Again.', usage },
    ])
    const { run, bodies, events } = teamOn(provider, url)

    const result = await run('Go')
    await run('More')

    expect(result).toMatchObject({
      status: 'done',
      text: 'Both are read.',
      usage: { steps: 2, inputTokens: 100, outputTokens: 10 },
    })
    expect(events.filter(({ type }) => type === 'text_delta').length).toBeGreaterThan(2)
    expect(JSON.stringify(bodies[1])).toMatch(/FILE A.*FILE B/)
    expectRepeats(bodies)
  })

  test('repeats its prompt exactly after a roster change and in the next turn, and its history after a resume', async () => {
    const finishReason = provider === 'google' ? 'stop' : undefined
    const calling = (name, input) => ({ toolCalls: [{ name, arguments: JSON.stringify(input) }], usage, finishReason })
    const lead = [
      calling('MemoryWrite', { type: 'project', name: 'fact', content: 'A new note.' }),
      calling('SpawnTeammate', { name: 'ann', prompt: 'Help', role: 'Helper' }),
      { content: 'Waiting.', usage },
    ]
    const isLead = (body) => JSON.stringify(body ?? '').includes('You are team-lead')
    const url = await mockServer(async (request) => {
      if (isLead(request)) return lead.shift() ?? { content: 'Noted.', usage }
      // Her report starts the lead's second turn.
      await until(() => events.some(({ type, member }) => type === 'turn_end' && member === 'team-lead'))
      return { content: 'HELPED', usage }
    })
    const { run, bodies, events } = teamOn(provider, url)

    await run('Go')
    await run('More')

    expect(bodies.filter(isLead).map((body) => JSON.stringify(body).includes('HELPED'))).toEqual([
      false,
      false,
      false,
      true,
      true,
    ])
    const [before, resumed] = bodies.filter(isLead).slice(-2)
    expectRepeats(bodies.filter(isLead).slice(0, -1))
    // A new host writes the instructions anew, so they show the new member and the new note. All else repeats.
    expect(prefixOf(resumed).filter(isLead)).toEqual([expect.stringMatching(/ann: Helper.*A new note/)])
    const [kept, next] = [before, resumed].map((body) => prefixOf(body).filter((part) => part && !isLead(part)))
    expect(next.slice(0, kept.length)).toEqual(kept)
  })

  test('waits out a 429, and fails once on a 401', async () => {
    const url = await mockServer([
      { status: 429, retryAfter: 0, error: { message: 'Slow down' } },
      { status: 401, error: { message: 'Wrong key' } },
    ])
    const { run, bodies } = teamOn(provider, url)

    expect(await run('Go')).toMatchObject({ status: 'failed', reason: expect.stringMatching(/401.*Wrong key/) })
    expect(bodies).toHaveLength(2)
  })
})

test('Anthropic gets cache points, and its signed reasoning back', async () => {
  const url = await mockServer([
    { toolCalls: [read('a')], reasoning: 'Let me look.', reasoningSignature: 'SIGNED', usage },
    { content: 'Done.', usage },
  ])
  const { run, bodies } = teamOn('anthropic', url)

  await run('Go')

  const { system, messages } = bodies[1]
  expect([system, ...messages.map(({ content }) => content)].map((blocks) => 'cache_control' in blocks.at(-1))).toEqual(
    [true, true, false, true],
  )
  expect(messages[1].content[0]).toEqual({ type: 'thinking', thinking: 'Let me look.', signature: 'SIGNED' })
})

test('OpenAI is asked to store nothing and keep fields optional, and OpenRouter to cache for Anthropic', async () => {
  const teams = await Promise.all(
    ['openai', 'openrouter'].map(async (provider) => teamOn(provider, await mockServer([{ content: 'Hi', usage }]))),
  )

  for (const { run } of teams) await run('Go')

  expect(teams[0].bodies[0]).toMatchObject({ store: false, include: ['reasoning.encrypted_content'] })
  expect(new Set(teams[0].bodies[0].tools.map(({ strict }) => strict))).toEqual(new Set([false]))
  expect(teams[1].bodies[0].cache_control).toEqual({ type: 'ephemeral' })
})

test('a reply that breaks off is asked for again, and arguments that are not JSON become an error result', async () => {
  const chunk = (choice) => `data: ${JSON.stringify({ choices: [choice] })}\n\n`
  const replies = [
    chunk({ delta: { content: 'HALF' } }),
    chunk({
      delta: { tool_calls: [{ index: 0, id: 'a', function: { name: 'Read', arguments: '{"file_' } }] },
      finish_reason: 'length',
    }),
    chunk({ delta: { content: 'Whole.' }, finish_reason: 'stop' }),
  ]
  const url = await serve(async (request, response) => {
    await json(request)
    response.end(replies.shift())
  })
  const { run, bodies } = teamOn('custom', url)

  expect(await run('Go')).toMatchObject({ status: 'done', text: 'Whole.' })
  expect(JSON.stringify(bodies[2].messages)).toMatch(/"arguments":"{}".*not a whole JSON object/)
  expect(JSON.stringify(bodies[2].messages)).not.toContain('HALF')
})
