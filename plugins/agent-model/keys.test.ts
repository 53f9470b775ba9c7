import { text } from 'node:stream/consumers'
import { memfs } from 'memfs'
import { createTeam } from 'swarmup'
import { modelAgent } from 'swarmup/plugins'
import { expect, test, vi } from 'vitest'
import { serve } from '../../tests/support/model-server.js'

const OLD = 'made-up-old-token'
const NEW = 'made-up-new-token'

/** The server takes only the new key, and quotes whichever it gets. */
async function run(provider, settings, { env = {}, members } = {}) {
  const seen = []
  const url = await serve(async (request, response) => {
    await text(request)
    seen.push(request.headers)
    const content = String(request.headers.authorization)
    if (!content.includes(NEW)) return response.writeHead(401).end(JSON.stringify({ error: { message: content } }))
    response.end(`data: ${JSON.stringify({ choices: [{ delta: { content }, finish_reason: 'stop' }] })}\n\n`)
  })
  const { fs, vol } = memfs({ '/p/a': '' })
  const plugins = [modelAgent({ providers: { [provider]: { baseURL: `${url}/v1`, ...settings } } })]
  const team = createTeam({ model: `${provider}/m`, members, plugins }, { fs, env, cwd: '/p', home: '/h' })
  return { ...(await team.run('Go')), seen, stored: JSON.stringify(vol.toJSON()) }
}

test('many members that meet one expired key ask for a new one once, and neither is stored', async () => {
  const apiKey = vi.fn().mockResolvedValueOnce(OLD).mockResolvedValue(`${NEW}\n`)
  const members = ['ann', 'bob', 'cy'].map((name) => ({ name, prompt: 'Help' }))

  const { status, seen, stored } = await run('office', { apiKey }, { members })

  expect(status).toBe('done')
  expect(seen.length).toBeGreaterThan(4)
  expect(apiKey).toHaveBeenCalledTimes(2)
  expect(stored).toContain('Bearer [redacted]')
  expect(stored).not.toMatch(/made-up-(old|new)/)
})

test.each([
  ['anthropic', { 'x-api-key': OLD }],
  ['google', { 'x-goog-api-key': OLD }],
  ['openai', { authorization: `Bearer ${OLD}` }],
])("%s gets a function's key in its own header, and not twice if it is refused", async (provider, header) => {
  const { status, reason, seen } = await run(provider, { apiKey: async () => OLD })

  expect([status, reason]).toEqual(['failed', expect.stringContaining('401')])
  expect(seen).toMatchObject([header])
  expect(JSON.stringify(seen)).not.toContain('from-a-function')
})

test.each([
  [() => Promise.reject(new Error('Log in first')), /providers\.office\.apiKey failed: Log in first/],
  [async () => undefined, /providers\.office\.apiKey must return the key/],
  [async () => 'Welcome!\nkey', /must return the key alone/],
])('a function that gives no key is named, and nothing is sent (%#)', async (apiKey, reason) => {
  expect(await run('office', { apiKey })).toMatchObject({
    status: 'failed',
    reason: expect.stringMatching(reason),
    seen: [],
  })
})

test('ANTHROPIC_AUTH_TOKEN is a bearer token, is not stored, and yields to a key', async () => {
  const alone = await run('anthropic', {}, { env: { ANTHROPIC_AUTH_TOKEN: OLD, ANTHROPIC_API_KEY: '' } })
  const both = await run('anthropic', {}, { env: { ANTHROPIC_AUTH_TOKEN: OLD, ANTHROPIC_API_KEY: NEW } })

  const sent = [alone, both].map(({ seen: [headers] }) => [headers.authorization, headers['x-api-key']])
  expect(sent).toEqual([
    [`Bearer ${OLD}`, undefined],
    [undefined, NEW],
  ])
  expect(alone.stored).not.toContain(OLD)
})
