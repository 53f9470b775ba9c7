import { say, testTeam } from 'swarmup/testing'
import { expect, onTestFinished, test, vi } from 'vitest'
import { readFailure } from './failure.js'

const names = ['ann', 'bob', 'cat', 'dan', 'eve']
const everyone = (script) => ({
  members: names.map((name) => ({ name, prompt: 'Go' })),
  scripts: Object.fromEntries(names.map((name) => [name, script])),
})

test('no more than maxConcurrentCalls are in flight, and all get their turn', async () => {
  let [flying, most] = [0, 0]
  const team = await testTeam({
    maxConcurrentCalls: 2,
    ...everyone(async () => {
      most = Math.max(most, ++flying)
      await new Promise((resolve) => setTimeout(resolve, 5))
      flying--
      return say('Done')
    }),
  })

  await team.run()

  expect([most, names.flatMap((name) => team.model.requests(name)).length]).toEqual([2, 5])
})

test('after one 429 the whole team backs off, and says so', async () => {
  vi.useFakeTimers()
  onTestFinished(() => vi.useRealTimers())
  const times = []
  const limited = { statusCode: 429, message: 'Slow down', responseHeaders: { 'retry-after': '20' } }
  const team = await testTeam({
    maxConcurrentCalls: 1,
    ...everyone(() => (times.push(Date.now()) === 1 ? Promise.reject(limited) : say('Done'))),
  })
  const run = team.run()
  await vi.waitFor(() =>
    expect(team.events).toContainEqual(
      expect.objectContaining({ type: 'notice', text: expect.stringContaining('for 20 s') }),
    ),
  )

  await vi.advanceTimersByTimeAsync(20_000)

  expect((await run).status).toBe('done')
  expect(times.slice(1).map((time) => time - times[0] >= 20_000)).toEqual(names.map(() => true))
})

test('after a back-off the refused call goes first, and calls are spaced out', async () => {
  vi.useFakeTimers()
  onTestFinished(() => vi.useRealTimers())
  const calls = []
  const limited = { statusCode: 429, message: 'Slow down', responseHeaders: { 'retry-after': '20' } }
  const team = await testTeam({
    maxConcurrentCalls: 1,
    ...everyone(({ member }) => (calls.push({ member, at: Date.now() }) === 2 ? Promise.reject(limited) : say('Done'))),
  })
  const run = team.run()

  while (!team.events.some(({ type }) => type === 'result')) await vi.advanceTimersByTimeAsync(10)

  expect((await run).status).toBe('done')
  expect(calls[2].member).toBe(calls[1].member)
  expect(calls[3].at - calls[2].at).toBeGreaterThanOrEqual(100)
})

test.each([
  [{ statusCode: 529, message: 'Overloaded' }, { kind: 'limited' }],
  [{ type: 'overloaded_error', message: 'Overloaded' }, { kind: 'limited' }],
  [
    { statusCode: 429, responseBody: '{"retryDelay": "37s"}' },
    { kind: 'limited', waitMs: 37_000 },
  ],
  [{ statusCode: 429, responseHeaders: { 'retry-after-ms': '250', 'retry-after': '1' } }, { waitMs: 250 }],
  [{ statusCode: 429, responseBody: '{"error":{"code":"insufficient_quota"}}' }, { kind: 'final' }],
  [{ statusCode: 400, message: 'prompt is too long: 210000 tokens > 200000 maximum' }, { kind: 'overflow' }],
  [{ type: 'error', error: { code: 'context_length_exceeded', message: 'Too much' } }, { kind: 'overflow' }],
  [
    { statusCode: 400, message: 'The input token count (2000000) exceeds the maximum number of tokens allowed' },
    { kind: 'overflow' },
  ],
  [{ url: 'http://127.0.0.1:1/v1', isRetryable: true, message: 'Cannot connect' }, { kind: 'unreachable' }],
  ['just text', { kind: 'final', message: 'just text' }],
])('%j is read as %j', (error, expected) => {
  expect(readFailure(error)).toMatchObject(expected)
})
