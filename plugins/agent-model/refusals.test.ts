import { json } from 'node:stream/consumers'
import { memfs } from 'memfs'
import { createTeam } from 'swarmup'
import { modelAgent } from 'swarmup/plugins'
import { expect, test } from 'vitest'
import { serve } from '../../tests/support/model-server.js'
import { readFailure } from './failure.js'

const says = (content, finish_reason = 'stop') => ({ delta: { content }, finish_reason })
const reads = (file_path, more = {}, call = {}) => ({
  delta: {
    tool_calls: [{ index: 0, id: 'a', function: { name: 'Read', arguments: JSON.stringify({ file_path }) }, ...call }],
    ...more,
  },
  finish_reason: 'tool_calls',
})
const refuses = (status, message, more = {}) => ({ status, error: { message, ...more } })

/** A team on a chat-completions server. `refusal` sees each request's messages as JSON, before a reply is used up. */
async function teamWith(replies, { refusal = () => undefined, provider = 'custom', members = [] } = {}) {
  const sent = []
  const baseURL = await serve(async (request, response) => {
    const messages = JSON.stringify((await json(request)).messages)
    sent.push(messages)
    const { status, error, ...choice } = refusal(messages) || replies.shift()
    if (status) return response.writeHead(status).end(JSON.stringify({ error }))
    response.end(`data: ${JSON.stringify({ choices: [choice], usage: { prompt_tokens: 7 } })}\n\n`)
  })
  const { fs } = memfs({ '/p/a': 'FILE A', '/p/wide.png': '\0WIDE', '/p/small.png': '\0SMALL' })
  const run = (goal) =>
    createTeam(
      {
        model: `${provider}/any`,
        members,
        plugins: [modelAgent({ providers: { [provider]: { baseURL, apiKey: 'made-up-key' } } })],
      },
      { fs, env: {}, fetch, cwd: '/p', home: '/h' },
    ).run(goal)
  return { run, sent }
}

test.each([
  [400, 'At least one of the image dimensions exceed max allowed size: 8000 pixels'],
  [500, 'image input is not supported'],
])('an image that is refused with a %i is left out, also after a resume, and later ones are sent', async (...error) => {
  const { run, sent } = await teamWith([reads('wide.png'), reads('small.png'), says('Seen.'), says('Again.')], {
    refusal: (messages) => messages.includes(btoa('\0WIDE')) && refuses(...error),
  })

  expect(await run('Go')).toMatchObject({ status: 'done', text: 'Seen.' })
  expect(sent).toHaveLength(4)
  expect(sent[3]).toMatch(/were left out/)
  expect(sent[3]).toContain(btoa('\0SMALL'))
  expect(await run('More')).toMatchObject({ status: 'done', text: 'Again.' })
})

test('an error about images fails the member when none is left to leave out', async () => {
  const { run, sent } = await teamWith([reads('wide.png'), refuses(400, 'Bad image'), refuses(400, 'Bad image')])

  expect(await run('Go')).toMatchObject({ status: 'failed', reason: expect.stringContaining('Bad image') })
  expect(sent).toHaveLength(3)
})

const thinking = (thought) => reads('a', { reasoning_content: thought })

test('a server that refuses reasoning is sent none again', async () => {
  const { run, sent } = await teamWith([thinking('ONE'), thinking('TWO'), says('Done.')], {
    refusal: (messages) =>
      messages.includes('reasoning_content') && refuses(400, "property 'reasoning_content' is unsupported"),
  })

  expect((await run('Go')).status).toBe('done')
  expect(sent).toHaveLength(4)
})

test('reasoning that is bound to earlier instructions is left out, and later reasoning goes back', async () => {
  let isResumed = false
  const { run, sent } = await teamWith([thinking('ONE'), says('Done.'), thinking('TWO'), says('Again.')], {
    refusal: (messages) =>
      isResumed && messages.includes('ONE') && refuses(400, 'The block is bound to a different conversation.'),
  })
  await run('Go')
  isResumed = true

  expect(await run('More')).toMatchObject({ status: 'done', text: 'Again.' })
  expect(sent).toHaveLength(5)
  expect(sent[4]).toContain('TWO')
})

test.each([
  [
    'custom',
    reads('a', {}, { extra_content: { google: { thought_signature: 'SIGNED' } } }),
    '"thought_signature":"SIGNED"',
  ],
  [
    'openrouter',
    reads('a', { reasoning_details: [{ type: 'reasoning.encrypted', format: 'google-gemini-v1', data: 'SIGNED' }] }),
    '"reasoning_details":[{"type":"reasoning.encrypted","format":"google-gemini-v1","data":"SIGNED"}]',
  ],
])("Gemini's signature goes back through %s, also from disk", async (provider, reply, expected) => {
  const { run, sent } = await teamWith([reply, says('Done.'), says('Again.')], { provider })

  await run('Go')
  await run('More')

  expect(sent.map((messages) => messages.includes(expected))).toEqual([false, true, true])
})

test('a filtered reply fails the lead, and its calls are neither run nor kept', async () => {
  const { run, sent } = await teamWith([{ ...reads('a'), finish_reason: 'content_filter' }, says('Done.')])

  expect(await run('Go')).toMatchObject({ status: 'failed', reason: expect.stringContaining('content filter') })
  expect((await run('Another way')).status).toBe('done')
  expect(sent[1]).not.toMatch(/tool_calls|FILE A/)
})

test("a teammate's filtered reply is reported to the lead", async () => {
  const { run, sent } = await teamWith([], {
    members: [{ name: 'ann', prompt: 'Go' }],
    refusal: (messages) => (messages.includes('You are ann') ? says('', 'content_filter') : says('Noted.')),
  })

  expect((await run('Go')).status).toBe('done')
  expect(sent.at(-1)).toContain('content filter')
})

test("a lead's last words are asked for again if they were cut off, and its history says that they were", async () => {
  const { run, sent } = await teamWith([says('Half of', 'length'), says('Whole.')])

  expect((await run('Go')).text).toBe('Whole.')
  expect(sent[1]).toMatch(/Half of\\n\[.*cut off/)
})

test('a reply that ends in an error is paid for and asked for again, three times in a row at most', async () => {
  const broken = says('HALF', 'error')
  const { run, sent } = await teamWith([broken, broken, reads('a'), broken, broken, broken])

  expect(await run('Go')).toMatchObject({ status: 'failed', usage: { inputTokens: 42 } })
  expect(sent).toHaveLength(6)
  expect(sent[5]).not.toContain('HALF')
})

test("OpenRouter's error shows its cause", async () => {
  const { run } = await teamWith([refuses(400, 'Provider returned error', { metadata: { raw: 'THE CAUSE' } })])

  expect((await run('Go')).reason).toContain('THE CAUSE')
})

test.each(['', '/', '/v1', '/v1/'])('ANTHROPIC_BASE_URL may end in "%s", and a 404 names the address', async (end) => {
  const url = await serve((request, response) => response.writeHead(404).end())
  const env = { ANTHROPIC_BASE_URL: `${url}/gateway${end}`, ANTHROPIC_API_KEY: 'made-up-key' }
  const team = createTeam(
    { model: 'anthropic/any' },
    { fs: memfs({ '/p/a': '' }).fs, env, fetch, cwd: '/p', home: '/h' },
  )

  expect((await team.run('Go')).reason).toContain(`404 from ${url}/gateway/v1/messages`)
})

test.each([
  [429, 'Request too large: Limit 30000, Requested 37313. The input or output tokens must be reduced.', 'overflow'],
  [429, 'Quota exceeded for metric: free_tier_requests, limit: 0. Please retry in 30s.', 'final'],
  [429, 'Quota exceeded for metric: free_tier_requests, limit: 0.5', 'limited'],
  [429, 'Quota exceeded for metric: free_tier_requests, limit: 10', 'limited'],
  [500, 'model requires more system memory (9 GiB) than is available (4 GiB)', 'final'],
])('%i %s: %s', (statusCode, message, kind) => {
  expect(readFailure({ statusCode, message }).kind).toBe(kind)
})
