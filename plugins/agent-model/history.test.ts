import fc from 'fast-check'
import { expect, test } from 'vitest'
import { alternate } from './alternate.js'
import { chatModel, ollamaModel, openRouterModel } from './chat-completions.js'
import { Omissions } from './omissions.js'
import { toMessages } from './prompt.js'
import { readReply } from './reply.js'

/** One request through the real provider package, which is answered with the deltas. */
async function exchange(load, messages, deltas = []) {
  let sent
  async function fetch(_, { body }) {
    sent = JSON.parse(body).messages
    const choices = [...deltas.map((delta) => ({ delta })), { delta: {}, finish_reason: 'stop' }]
    return new Response(choices.map((choice) => `data: ${JSON.stringify({ choices: [choice] })}\n\n`).join(''))
  }
  const model = await load({ name: 'local', baseURL: 'http://127.0.0.1/v1', fetch }, 'any')
  const { stream } = await model.doStream({ prompt: alternate([{ role: 'system', content: 'Work.' }, ...messages]) })
  const { parts } = await readReply(
    stream,
    () => {},
    () => {},
  )
  return { sent, reply: fromDisk({ kind: 'reply', at: 0, parts }) }
}

const fromDisk = (value) => JSON.parse(JSON.stringify(value))
const mail = (text) => ({ kind: 'mail', at: 0, messages: [{ from: 'user', type: 'text', text }] })
const call = { tool_calls: [{ index: 0, id: 'a', function: { name: 'Read', arguments: '{}' } }] }

/** The rules of Mistral's API and chat template, with Anthropic's on ids and text. Returns the first that is broken. */
function refusalOf([, ...messages]) {
  const ids = new Set()
  let open = []
  let isUserDue = true
  for (const { role, content, tool_calls: calls = [], tool_call_id: answered } of messages) {
    if (typeof content === 'string' && !content.isWellFormed()) return 'no low surrogate in string'
    if (role === 'tool' && open.shift() !== answered) return 'A result has no call'
    if (role === 'tool') continue
    if (open.length > 0) return 'Not the same number of function calls and responses'
    if ((role === 'user') !== isUserDue) return 'Conversation roles must alternate'
    if (!content && calls.length === 0) return 'A message is empty'
    isUserDue = role === 'assistant' && calls.length === 0
    open = calls.map(({ id }) => id)
    for (const { id, function: called } of calls) {
      if (!/^[a-z_][\w-]{0,63}$/i.test(called.name)) return 'Invalid function name'
      if (!/^[a-z\d]{9}$/i.test(id)) return `Tool call id was ${id} but must be a-z, A-Z, 0-9, with a length of 9.`
      if (ids.has(id)) return '`tool_use` ids must be unique'
      ids.add(id)
    }
  }
}

const anyText = fc.constantFrom('', ' ', 'Words', 'Half \ud83d')
const anyCall = fc.record({
  id: fc.constantFrom('call_0', 'functions.Read:0', 'abcdefghi', 'x'.repeat(99)),
  name: fc.oneof(fc.constantFrom('Read', '', '1st', 'Read<|channel|>', 'x'.repeat(99)), fc.string({ unit: 'binary' })),
  result: fc.option(
    fc.record({ text: anyText, images: fc.constantFrom([], [{ mediaType: 'image/png', data: 'AA==' }]) }),
  ),
})
/** Entries that are added to a context together. */
const anyPiece = fc.oneof(
  anyText.map((text) => [mail(`MAIL ${text}`)]),
  fc
    .tuple(
      fc.constantFrom('', 'Said'),
      fc.constantFrom('', 'Thought'),
      fc.uniqueArray(anyCall, { maxLength: 3, selector: ({ id }) => id }),
    )
    .map(([said, thought, calls]) => [
      {
        kind: 'reply',
        parts: [
          { type: 'reasoning', text: thought },
          { type: 'text', text: said },
          ...calls.map(({ id, name }) => ({ type: 'call', id, name, input: {} })),
        ],
      },
      ...calls
        .flatMap(({ id, name, result }) => (result ? { kind: 'result', callId: id, name, ...result } : []))
        .reverse(),
    ]),
)

test('a strict server takes any history, whose start stays the same as it grows and when it is read from disk', async () => {
  const property = fc.asyncProperty(anyText, fc.array(anyPiece, { maxLength: 8 }), async (summary, rest) => {
    const pieces = [[{ kind: 'summary', text: summary }], ...rest, [mail('MAIL')]]
    const omissions = new Omissions()
    const send = async (messages) => (await exchange(chatModel, omissions.apply(messages))).sent
    const whole = toMessages(fromDisk(pieces.flat()))
    omissions.learn(refusalOf(await send(whole)) ?? '', whole)

    const sent = await send(whole)

    expect(refusalOf(sent)).toBeUndefined()
    const withMail = sent.filter((message) => JSON.stringify(message).includes('MAIL'))
    expect(withMail.map(({ role }) => role)).toEqual(
      pieces.flat().flatMap(({ kind }) => (kind === 'mail' ? 'user' : [])),
    )
    for (const count of pieces.keys()) {
      const earlier = await send(pieces.slice(0, count + 1).flatMap((piece) => toMessages(piece)))
      expect(JSON.stringify(sent.slice(0, earlier.length))).toBe(JSON.stringify(earlier))
    }
  })

  await fc.assert(property, { seed: 1, numRuns: 30 })
})

test.each([
  'Tool call IDs should be alphanumeric strings with length 9!',
  "messages.1.content.0.tool_use.id: String should match pattern '^[a-zA-Z0-9_-]+$'",
  "Invalid 'messages[2].tool_calls[0].id': string too long.",
  "Invalid 'input[2].call_id': string too long.",
  "Value at 'messages.2.member.content.1.member.toolUse.toolUseId' failed to satisfy constraint",
])("a server's own ids go back until it says: %s", async (error) => {
  const messages = toMessages([mail('Go'), (await exchange(chatModel, [], [call])).reply])
  const omissions = new Omissions()
  const id = () => omissions.apply(messages)[1].content[0].toolCallId

  expect(id()).toBe('a')
  expect([omissions.learn(error, messages), omissions.learn(error, messages)]).toEqual([true, false])
  omissions.forget()
  expect(id()).toMatch(/^[a-z\d]{9}$/)
})

const claude = (more) => ({ type: 'reasoning.text', format: 'anthropic-claude-v1', index: 0, ...more })
const summary = (text, index) => ({ type: 'reasoning.summary', summary: text, index })
const sealed = (data) => ({ type: 'reasoning.encrypted', data, index: 0 })
const fragments = (details) => details.map((detail) => ({ reasoning: detail.text, reasoning_details: [detail] }))

async function sentBack(deltas, from, to = from) {
  const { reply } = await exchange(from, [], deltas)
  return (await exchange(to, toMessages([mail('Go'), reply, mail('More')]))).sent.filter(
    ({ role }) => role === 'assistant',
  )
}

test.each([
  [
    'signed text',
    [
      claude({ text: 'A', signature: '' }),
      claude({ text: 'B' }),
      claude({ signature: 'ONE' }),
      claude({ text: 'C' }),
      claude({ text: null, signature: 'TWO' }),
      claude({ text: 'Cut off' }),
    ],
    [claude({ text: 'AB', signature: 'ONE' }), claude({ text: 'C', signature: 'TWO' })],
  ],
  [
    'summaries and encrypted blocks',
    [summary('A', 0), summary('B', 0), summary('C', 1), sealed('X'), sealed('Y')],
    [summary('AB', 0), summary('C', 1), sealed('X'), sealed('Y')],
  ],
])('OpenRouter gets %s back in whole blocks, with or without a call', async (_, details, blocks) => {
  for (const end of [call, { content: 'Done.' }]) {
    const [reply] = await sentBack([...fragments(details), end], openRouterModel)

    expect(reply.reasoning_details).toEqual(blocks)
    expect(reply).not.toHaveProperty('reasoning_content')
  }
})

const signed = [...fragments([claude({ text: 'Hm', signature: 'SIGNED' })]), call]

test.each([
  ['reasoning', ollamaModel],
  ['reasoning_content', chatModel],
])('another server gets the same reasoning in `%s` alone', async (field, load) => {
  const [reply] = await sentBack(signed, openRouterModel, load)

  expect(Object.entries(reply).filter(([key]) => key.startsWith('reasoning'))).toEqual([[field, 'Hm']])
})

test('the line before mail has a field for reasoning only if the call before it has', async () => {
  expect((await sentBack(signed, chatModel))[1].reasoning_content).toBe('')
  expect((await sentBack([call], chatModel))[1]).not.toHaveProperty('reasoning_content')
})

const gemini = [{ tool_calls: [{ ...call.tool_calls[0], extra_content: { google: { thought_signature: 'SIGNED' } } }] }]

test.each([
  ['Invalid `signature` in `thinking` block', signed],
  ['The encrypted content for item rs_1 could not be verified.', [...fragments([sealed('SIGNED')]), call]],
  ['Corrupted thought signature.', gemini],
  ["property 'extra_content' is unsupported", gemini],
])('a signature is left out after: %s', async (error, deltas) => {
  const messages = toMessages([mail('Go'), (await exchange(openRouterModel, [], deltas)).reply])
  const omissions = new Omissions()
  const sent = async () => JSON.stringify((await exchange(openRouterModel, omissions.apply(messages))).sent)

  expect(await sent()).toContain('SIGNED')
  expect(omissions.learn(error, messages)).toBe(true)
  expect(await sent()).not.toContain('SIGNED')
})
