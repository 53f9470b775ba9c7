import { createServer } from 'node:net'
import { once } from 'node:events'
import fc from 'fast-check'
import { memfs } from 'memfs'
import { createTeam } from 'swarmup'
import { modelAgent } from 'swarmup/plugins'
import { expect, test } from 'vitest'
import { serve } from '../../tests/support/model-server.js'
import { isServed, nearest } from './model-list.js'

const KEY = 'made-up-key-0001'
const list = (...ids) => ({ data: ids.map((id) => (typeof id === 'string' ? { id } : id)) })

/** `routes` has, for a path with its query, a body or `[status, body]`. */
async function serverWith(routes) {
  const seen = []
  const url = await serve((request, response) => {
    seen.push(request.headers)
    const found = routes[request.url] ?? [404, 'Not found']
    const [status, body] = Array.isArray(found) ? found : [200, found]
    response.writeHead(status).end(typeof body === 'string' ? body : JSON.stringify(body))
  })
  return { url, seen }
}

async function check(model, url, { members, apiKey = KEY, fetch } = {}) {
  const plugins = [modelAgent({ providers: { [model.split('/')[0]]: { baseURL: `${url}/v1`, apiKey } } })]
  const system = { fs: memfs({ '/p/a': '' }).fs, env: {}, cwd: '/p', home: '/h', fetch }
  const checks = createTeam({ model, members, plugins }, system).checks.list()
  const notes = []
  expect(checks).toHaveLength(1)
  return checks[0]
    .run(AbortSignal.timeout(10_000), (text) => notes.push(text))
    .then(
      (ok) => ({ ok, notes }),
      ({ message }) => ({ problem: message, notes }),
    )
}
const checkOn = async (model, routes, more) => check(model, (await serverWith(routes)).url, more)
const FINE = { ok: expect.any(String), notes: [] }

test("each member's missing model is named, with the nearest ones", async () => {
  const { problem } = await checkOn(
    'office/coder-2',
    { '/v1/models': list('embedder', 'painter-xl', 'speaker', 'coder-2') },
    { members: [{ name: 'ann', model: 'office/coder-1' }] },
  )

  expect(problem).toMatch(/^\S+ has no model "coder-1". The nearest are: coder-2, \S+, \S+$/)
})

test.each([
  [
    'anthropic/claude-haiku-4-5',
    { 'x-api-key': KEY, 'anthropic-version': '2023-06-01' },
    {
      '/v1/models': { ...list('a'), has_more: true, last_id: 'a' },
      '/v1/models?after_id=a': { ...list('claude-haiku-4-5-20251001'), has_more: false, last_id: 'z' },
    },
  ],
  [
    'google/gemini-3.5-flash',
    { 'x-goog-api-key': KEY },
    {
      '/v1/models': { models: [{ name: 'models/a' }], nextPageToken: 'b+=' },
      '/v1/models?pageToken=b%2B%3D': { models: [{ name: 'models/gemini-3.5-flash' }] },
    },
  ],
])('%s is found on the second page', async (model, headers, routes) => {
  const { url, seen } = await serverWith(routes)

  expect(await check(model, url)).toEqual({ ok: expect.stringContaining(' has '), notes: [] })
  expect(seen).toMatchObject([headers, headers])
  expect(await check(`${model}x`, url)).toHaveProperty('problem')
})

test.each([
  ['anthropic', 'claude-opus-4-0', { id: 'claude-opus-4-20250514' }, true],
  ['anthropic', 'claude-haiku-4', { id: 'claude-haiku-4-5-20251001' }, false],
  ['ollama', 'Qwen3', { id: 'qwen3:latest' }, true],
  ['ollama', 'qwen3', { id: 'qwen3:8b' }, false],
  ['openrouter', 'a/b:nitro', { id: 'a/b' }, true],
  ['openrouter', 'a/b:free:online', { id: 'a/b:free' }, true],
  ['openrouter', 'a/b:free', { id: 'a/b' }, false],
  ['openrouter', '@preset/mine', { id: 'a/b' }, true],
  ['office', 'any', { id: 'x.gguf', owned_by: 'llamacpp' }, true],
  ['office', 'any', { id: 'x.gguf', owned_by: 'llamacpp', status: { value: 'loaded' } }, false],
  ['office', 'openai/gpt-5', { id: 'openai/*' }, true],
])('on %s, %s against %j is served: %s', (kind, id, listed, expected) => {
  expect(isServed(id, [listed], kind)).toBe(expected)
})

test('a listed name is always served, and a model is always offered in its place', () => {
  const property = fc.property(fc.array(fc.string(), { minLength: 1 }), fc.string(), (ids, other) => {
    const { data } = list(...ids)
    return (
      ['ollama', 'openrouter', 'office'].every((kind) => isServed(ids[0], data, kind)) &&
      nearest(other, data).length > 0
    )
  })
  fc.assert(property, { seed: 1 })
})

test.each([
  ['openai/m', '/v1/models', 401, `Incorrect API key: ${KEY}`],
  ['google/m', '/v1/models', 400, 'API key not valid.'],
  ['llama/m', '/props', 401, 'Invalid API Key'],
  ['openrouter/m', '/v1/key', 401, 'User not found.'],
])('a key refused for %s is a problem, and is not shown', async (model, path, status, message) => {
  const open = list({ id: 'm', owned_by: model === 'llama/m' ? 'llamacpp' : 'system' })
  const { problem } = await checkOn(model, { '/v1/models': open, [path]: [status, { error: { message } }] })

  expect(problem).toMatch(/refused the key from providers\.\w+\.apiKey/)
  expect(problem).not.toContain(KEY)
})

test.each([
  [[404, 'No'], 0],
  ['<html>', 0],
  [list(), 0],
  [[403, 'Missing scopes: api.model.read. Check your API key.'], 1],
  [[503, 'Loading model'], 1],
])('the answer %j in place of a list is no fault', async (answer, notes) => {
  const found = await checkOn('office/m', { '/v1/models': answer })

  expect(found.ok).toContain('no list')
  expect(found.notes).toHaveLength(notes)
})

test('a server that sends one page for ever is not asked for ever', async () => {
  const same = { ...list('m'), has_more: true, last_id: 'm' }

  expect(await checkOn('office/m', { '/v1/models': same, '/v1/models?after_id=m': same })).toEqual(FINE)
})

test('a server that is not running is said to be so', async () => {
  const server = createServer()
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${server.address().port}`
  await once(server.close(), 'close')

  expect((await check('ollama/m', url)).problem).toMatch(/is not running.*ollama serve/)
})

test.each([
  ['SELF_SIGNED_CERT_IN_CHAIN', 'NODE_EXTRA_CA_CERTS'],
  ['UNABLE_TO_VERIFY_LEAF_SIGNATURE', 'NODE_EXTRA_CA_CERTS'],
  ['CERT_HAS_EXPIRED', 'clock'],
])('the certificate error %s is explained', async (code, fix) => {
  const fetch = () => Promise.reject(new TypeError('fetch failed', { cause: Object.assign(new Error('No'), { code }) }))

  expect((await checkOn('office/m', {}, { fetch })).problem).toContain(fix)
})

const loadedWith = (context_length) => ({ models: [{ name: 'm:latest', context_length }] })
test.each([
  [{}, loadedWith(4096), /4096 tokens.*OLLAMA_CONTEXT_LENGTH/s],
  [{}, { models: [] }, /not loaded/],
  [{ parameters: 'stop "x"\nnum_ctx     8192' }, { models: [] }, /8192 tokens.*num_ctx/s],
  [{ model_info: { 'llama.context_length': 2048 } }, { models: [] }, /at most 2048 tokens/],
  [{}, loadedWith(65_536), /^$/],
  [{ remote_host: 'https://example.com' }, { models: [] }, /^$/],
])("Ollama's context, from %j and %j", async (show, ps, note) => {
  const { ok, notes } = await checkOn('ollama/m', { '/v1/models': list('m:latest'), '/api/show': show, '/api/ps': ps })

  expect(ok).toContain('has m')
  expect(notes.join()).toMatch(note)
})

test('an Ollama with no models, or one that calls no tools, is a problem', async () => {
  const noTools = { '/v1/models': list('m:latest'), '/api/show': { capabilities: ['completion'] } }

  expect((await checkOn('ollama/m', { '/v1/models': { data: null } })).problem).toContain('ollama pull m')
  expect((await checkOn('ollama/m', noTools)).problem).toContain('can not call tools')
})
