import { json } from 'node:stream/consumers'
import { memfs } from 'memfs'
import { createTeam } from 'swarmup'
import { budget, modelAgent } from 'swarmup/plugins'
import { call, say, scriptedModel, testTeam } from 'swarmup/testing'
import { expect, onTestFinished, test, vi } from 'vitest'
import { serve } from '../../tests/support/model-server.js'
import { readFailure } from './failure.js'

const HOUR = 3_600_000
const broken = { statusCode: 500, message: 'Failed to parse' }

/** Runs a team on a fake clock. `fault` sees every request, a probe's too, with the time since the start. */
async function runWith(fault, { scripts, ...config }) {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'] })
  onTestFinished(() => vi.useRealTimers())
  const [script, start, sent] = [scriptedModel(scripts), Date.now(), []]
  const doStream = (request) => {
    sent.push({ text: JSON.stringify(request.prompt), at: Date.now() - start })
    const error = fault(sent.at(-1), sent.length)
    return error ? Promise.reject(error) : script.doStream(request)
  }
  const system = { fs: memfs({ '/p/a': '' }).fs, env: {}, cwd: '/p', home: '/h' }
  let result
  const run = createTeam({ ...config, model: { ...script, doStream } }, system).run('Go')
  void run.then((ended) => (result = ended))
  while (!result) {
    await new Promise(setImmediate)
    await vi.advanceTimersByTimeAsync(Date.now() - start < 120_000 ? 100 : 10_000)
  }
  return { result, sent, script }
}

test("a lasting 500 for one member's request fails it within a minute, and pauses nobody else", async () => {
  const isStuck = ({ text }) => text.includes('You are stuck')
  const { result, sent, script } = await runWith((request) => isStuck(request) && broken, {
    members: ['stuck', 'healthy'].map((name) => ({ name, prompt: 'Go' })),
    scripts: { healthy: Array.from({ length: 8 }, (_, n) => call('Glob', { pattern: `${n}` })) },
  })

  const tries = sent.filter(isStuck)
  expect([result.status, tries.length]).toEqual(['failed', 6])
  expect(tries.at(-1).at).toBeLessThan(60_000)
  expect(sent.findLast(({ text }) => text.includes('You are healthy')).at).toBeLessThan(tries[3].at)
  expect(script.told('lead')).toMatch(/stuck has failed.*Failed to parse/)
})

const lookFirst = { scripts: { lead: [call('TaskList'), say('Whole.')] } }

test('a lone member fails too, once the server has answered a tiny request', async () => {
  const { result, sent } = await runWith(({ text }) => text.includes('tool-result') && broken, lookFirst)

  expect(result).toMatchObject({ status: 'failed', reason: expect.stringContaining('6 times') })
  expect(sent.filter(({ text }) => text.includes('Say OK'))).toHaveLength(1)
})

const refused = { url: 'http://127.0.0.1:1/v1', isRetryable: true, message: 'Cannot connect' }

test.each([broken, { statusCode: 502 }, { statusCode: 503 }, { statusCode: 529 }, refused])(
  'an hour of %j for every call is waited out',
  async (error) => {
    const { result } = await runWith(({ at }, n) => n > 1 && at < HOUR && error, lookFirst)

    expect(result).toMatchObject({ status: 'done', text: 'Whole.' })
  },
)

test("a member's first call waits for a server that has answered another", async () => {
  const { result } = await runWith(({ text, at }) => text.includes('You are ann') && at < 100_000 && refused, {
    scripts: { lead: [call('SpawnTeammate', { name: 'ann', prompt: 'Go' })] },
  })

  expect(result.status).toBe('done')
})

test('back-off grows under Retry-After: 0', async () => {
  const limited = { statusCode: 429, responseHeaders: { 'retry-after': '0' } }
  const { result, sent } = await runWith(({ at }) => at < 60_000 && limited, {})

  expect(result.status).toBe('done')
  expect(sent.length).toBeLessThan(13)
})

test.each([
  [{ statusCode: 429, responseBody: '{"error":{"details":{"error_code":"enforced_spend_limit_reached"}}}' }, 'final'],
  [{ statusCode: 429, responseHeaders: { 'x-should-retry': 'false' } }, 'final'],
  [{ statusCode: 429, message: 'Your project has exceeded its monthly spending cap.' }, 'final'],
  [{ statusCode: 529, responseHeaders: { 'x-should-retry': 'false' } }, 'limited'],
  [{ type: 'server_error', message: 'Failed to parse' }, 'unclear'],
  [{ ...refused, message: 'Cannot connect to API: other side closed' }, 'unclear'],
])('%j is %s', (error, kind) => {
  expect(readFailure(error).kind).toBe(kind)
})

const chunk = (delta, finish_reason) => `data: ${JSON.stringify({ choices: [{ delta, finish_reason }] })}\n\n`

async function runOn(answer, { settings, plugins = [], ...config } = {}) {
  let count = 0
  const baseURL = await serve(async (request, response) => {
    await json(request)
    answer(response, ++count)
  })
  const notices = []
  const listener = {
    name: 'listener',
    apply: (swarm) =>
      swarm.hooks.onEvent.tap('listener', ({ type, text }) => void (type === 'notice' && notices.push(text))),
  }
  const agent = modelAgent({ providers: { custom: { baseURL } }, ...settings })
  const system = { fs: memfs({ '/p/a': '' }).fs, env: {}, fetch, cwd: '/p', home: '/h' }
  const team = createTeam({ model: 'custom/any', plugins: [agent, listener, ...plugins], ...config }, system)
  return { ...(await team.run('Go')), notices, count }
}

test.each([
  ['no headers', ''],
  ['comments', ': keep-alive\n\n'],
  ['empty pieces', chunk({ content: '' })],
])('a call that gets %s is given up and made again, and a slow reply is not', async (_, keepAlive) => {
  const { text, count } = await runOn(
    (response, n) => {
      let pieces = 0
      const timer = setInterval(() => {
        if (n === 1) return void (keepAlive && response.write(keepAlive))
        if (++pieces < 16) response.write(chunk({ content: '.' }))
        else if (pieces === 16) response.end(chunk({}, 'stop'))
      }, 50)
      response.on('close', () => clearInterval(timer))
    },
    { settings: { idleTimeoutMs: 600 } },
  )

  expect([text, count]).toEqual(['.'.repeat(15), 2])
})

test.each([
  [400, '{"object":"error","message":"THE CAUSE","code":"1500"}'],
  [400, '{"error":"THE CAUSE"}'],
  [400, '{"error":"Bad Request","message":"THE CAUSE"}'],
  [400, '[{"error":{"message":"THE CAUSE"}}]'],
  [422, '{"detail":[{"loc":["body","model"],"msg":"THE CAUSE"}]}'],
  [400, '{"why":"THE CAUSE"}'],
  [403, `<html><style>${'p{}'.repeat(500)}</style><p>THE CAUSE</p></html>`],
  [401, 'THE CAUSE'],
  [200, 'data: {"error":"THE CAUSE"}\n\n'],
])("a server's own words are shown: %i, case %#", async (status, body) => {
  const { reason } = await runOn((response) => response.writeHead(status).end(body))

  expect(reason).toContain('THE CAUSE')
})

test('a server that reports no usage gets an estimate, which a budget counts, and one warning', async () => {
  const glob = (n) => ({ index: 0, id: `c${n}`, function: { name: 'Glob', arguments: `{"pattern":"${n}"}` } })
  const { status, usage, notices } = await runOn(
    (response, n) =>
      response.end(n > 30 ? chunk({ content: 'Done.' }, 'stop') : chunk({ tool_calls: [glob(n)] }, 'tool_calls')),
    { plugins: [budget({ maxTokens: 20_000 })], members: [{ name: 'ann', prompt: 'Go' }] },
  )

  expect(status).toBe('budget')
  expect(usage.outputTokens).toBeGreaterThan(0)
  expect(notices.filter((text) => text.includes('no token usage'))).toHaveLength(1)
})

test("a provider package's warning is shown once", async () => {
  const script = scriptedModel({ lead: [call('TaskList')] })
  const start = { type: 'stream-start', warnings: [{ type: 'unsupported', feature: 'topK' }] }
  const doStream = async (request) => ({
    stream: (await script.doStream(request)).stream.pipeThrough(
      new TransformStream({ start: (controller) => controller.enqueue(start) }),
    ),
  })
  const team = await testTeam({ model: { ...script, doStream }, members: [{ name: 'ann', prompt: 'Go' }] })

  await team.run('Go')

  expect(team.events.filter(({ text }) => text?.includes('topK is not supported'))).toHaveLength(1)
})
