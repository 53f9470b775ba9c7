import { setImmediate } from 'node:timers/promises'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import fc from 'fast-check'
import { call, say, scriptedModel, testTeam } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { firstKept } from './compact.js'
import { readFailure } from './failure.js'
import { Context } from './context.js'
import { takeTurn } from './loop.js'
import { Omissions } from './omissions.js'
import { createPlaces } from './places.js'

const files = { big: 'lorem ipsum dolor sit amet\n'.repeat(300) }
const tooLong = { statusCode: 400, message: 'prompt is too long: 210000 tokens > 200000 maximum' }
const reads = (count) => Array.from({ length: count }, (_, n) => call('Read', { file_path: 'big', limit: 400 + n }))

/** A scripted model that refuses a prompt of over `maxChars`. `before` may throw, as a provider would. */
async function teamWith({ scripts, maxChars = Infinity, before = () => {}, tokens, ...config }) {
  const scripted = scriptedModel(scripts)
  const sent = []
  async function doStream(request) {
    const size = JSON.stringify(request.prompt).length
    sent.push({ size, isSummary: !request.tools, isRefused: size > maxChars })
    await before(sent.at(-1))
    if (size > maxChars) throw tooLong
    const transform = (part, out) => {
      if (part.usage && tokens) part.usage.inputTokens.total = tokens(size)
      out.enqueue(part)
    }
    return { stream: (await scripted.doStream(request)).stream.pipeThrough(new TransformStream({ transform })) }
  }
  const team = await testTeam({ files, model: { ...scripted, doStream }, ...config })
  return { team, model: scripted, sent, summaries: () => sent.filter(({ isSummary }) => isSummary) }
}

test('a history is compacted in batches before the limit, and summaries count in usage', async () => {
  const { team, model, sent, summaries } = await teamWith({
    contextWindow: 30_000,
    scripts: { lead: [...reads(30), say('Read all')] },
  })

  const result = await team.run('THE GOAL')

  expect(result).toMatchObject({ status: 'done', usage: { inputTokens: sent.length * 100 } })
  expect(Math.max(...sent.map(({ size }) => size))).toBeLessThan(30_000 * 4)
  expect(summaries().length).toBeGreaterThan(1)
  expect(summaries().length).toBeLessThan(7)
  expect(model.told('lead')).toMatch(/work is under way[^]*THE GOAL/)
  expect(team.events.filter(({ type }) => type === 'text_delta').map(({ text }) => text)).toEqual(['Read all'])
})

test("the provider's count brings a compaction forward", async () => {
  const { team, sent, summaries } = await teamWith({ tokens: (size) => size * 2, scripts: { lead: reads(12) } })

  await team.run('Go')

  expect(summaries()).not.toEqual([])
  expect(Math.max(...sent.map(({ size }) => size * 2))).toBeLessThan(170_000)
})

test('after a refusal, a summary request waits out a rate limit and shrinks until it fits', async () => {
  const failures = [{ statusCode: 429, responseHeaders: { 'retry-after-ms': '1' } }, tooLong, tooLong]
  const { team, model, summaries } = await teamWith({
    maxChars: 80_000,
    before: ({ isSummary }) => isSummary && failures.length > 0 && Promise.reject(failures.shift()),
    scripts: { lead: reads(12) },
  })

  expect((await team.run('Go')).status).toBe('done')

  const [first, second, third, fourth] = summaries().map(({ size }) => size)
  expect([first === second, third < second, fourth < third]).toEqual([true, true, true])
  expect(model.unused()).toEqual({})
})

test('a lead whose summary names nobody still knows its role, roster and open tasks', async () => {
  const { team, model } = await teamWith({
    members: [{ name: 'mason', role: 'Lays bricks' }],
    scripts: {
      lead: [
        call('TaskCreate', { subject: 'Raise the wall', owner: 'team-lead' }),
        ...reads(3),
        () => Promise.reject(tooLong),
        call('TaskUpdate', { id: '1', status: 'completed' }),
      ],
    },
  })

  expect((await team.run('Build a house')).status).toBe('done')

  const { told, instructions } = model.requests('lead').at(-1)
  expect(told).toMatch(/work is under way[^]*Build a house[^]*mason \(idle\): Lays bricks[^]*Raise the wall \[pending/)
  expect(instructions).toContain('the lead of')
})

test.each([{ maxChars: 30_000 }, { contextWindow: 10_000 }])('one huge message is cut to fit %j', async (limit) => {
  const { team, model, sent } = await teamWith({ ...limit, scripts: { lead: [say('Got it')] } })

  expect((await team.run(`START ${'😀'.repeat(200_000)} END`)).status).toBe('done')

  expect(model.told('lead')).toMatch(/START 😀+\n\[The middle.*\]\n😀+ END/u)
  expect(sent.length).toBeLessThan(12)
})

test('a call too large to keep is summarised with its result', async () => {
  const { team, model } = await teamWith({
    maxChars: 30_000,
    mode: 'acceptEdits',
    scripts: { lead: [call('Write', { file_path: 'out', content: 'x'.repeat(100_000) }), say('Written')] },
  })

  expect((await team.run('Go')).status).toBe('done')

  expect([model.unused(), model.results('lead')]).toEqual([{}, []])
})

test.each([0, 3])('a model that refuses everything after %i steps fails with the fix', async (steps) => {
  let count = 0
  const { team, sent } = await teamWith({
    before: () => count++ >= steps && Promise.reject(tooLong),
    scripts: { lead: reads(5) },
  })

  expect((await team.run('Go')).status).toBe('failed')

  expect(JSON.stringify(team.events)).toContain('Use a model with a larger context')
  expect(sent.length).toBeLessThan(15)
})

test('what is kept holds all unread mail, and begins with no result', () => {
  const text = fc.nat(3000).map((length) => 'x'.repeat(length))
  const mail = text.map((body) => [{ kind: 'mail', messages: [{ text: body }] }])
  const step = fc
    .tuple(text, fc.array(text, { maxLength: 3 }))
    .map(([said, results]) => [
      { kind: 'reply', parts: [{ type: 'text', text: said }] },
      ...results.map((result) => ({ kind: 'result', text: result })),
    ])
  fc.assert(
    fc.property(fc.array(fc.oneof(mail, step)), fc.nat(50_000), (groups, room) => {
      const entries = groups.flat()
      const start = firstKept(entries, room)
      expect(entries[start]?.kind).not.toBe('result')
      expect(start).toBeLessThanOrEqual(entries.findLastIndex(({ kind }) => kind !== 'mail') + 1)
    }),
    { seed: 1 },
  )
})

test.each([
  'prompt is too long: 208310 tokens > 200000 maximum',
  'input length and `max_tokens` exceed context limit: 188240 + 21333 > 200000, decrease input length or `max_tokens` and try again',
  'Your input exceeds the context window of this model. Please adjust your input and try again.',
  "This model's maximum context length is 128000 tokens. However, your messages resulted in 130512 tokens.",
  'The input token count (1196265) exceeds the maximum number of tokens allowed (1048575).',
  'the request exceeds the available context size, try increasing it',
  "This model's maximum prompt length is 131072 but the request contains 537812 tokens.",
  'Please reduce the length of the messages or completion.',
  'Input is too long for requested model.',
  'The decoder prompt (length 9000) is longer than the maximum model length of 8192.',
  'Input validation error: `inputs` tokens + `max_new_tokens` must be <= 4096.',
])('"%s" is an overflow', (message) => {
  expect(readFailure({ statusCode: 400, message }).kind).toBe('overflow')
})

test('a compaction frees the old history while the turn goes on', async () => {
  setFlagsFromString('--expose-gc')
  const collect = runInNewContext('gc')
  let old
  let isFreed
  const stored = [
    () => {
      const entry = { kind: 'summary', text: 'old '.repeat(200_000) }
      old = new WeakRef(entry)
      return [entry, { kind: 'reply', parts: [] }, { kind: 'mail', messages: [{ text: 'Go' }] }]
    },
    () => [{ kind: 'summary', text: 'Short' }],
  ]
  const turn = {
    instructions: 'You are ann ',
    tools: [{ name: 'Read', inputSchema: {} }],
    history: async () => stored.shift()(),
    runCalls: async () => [],
    compact: async () => ({ instructions: 'You are ann ' }),
    step: async () => {},
    endStep: async () => {},
    stream: () => {},
  }
  async function ann() {
    await setImmediate()
    collect()
    isFreed = old.deref() === undefined
    return say('Done')
  }

  const context = new Context(turn, {}, { ratio: 1 })
  await takeTurn(turn, {
    spec: { agentId: 'ann@team' },
    model: scriptedModel({ ann }),
    server: { idleTimeoutMs: 60_000 },
    context,
    omissions: new Omissions(),
    place: createPlaces(1)(() => context.drop()),
  })

  expect(isFreed).toBe(true)
})
