import { once } from 'node:events'
import { createServer } from 'node:http'
import fc from 'fast-check'
import { Agent, getGlobalDispatcher, setGlobalDispatcher } from 'undici'
import { expect, onTestFinished, test } from 'vitest'
import { createSecrets } from '../core/secrets.js'
import { createFetch } from './fetch.js'
import { isLoopback, proxyPasswords, proxySettings } from '../core/proxy-settings.js'

/** Serves as a site or as a proxy. It passes nothing on. */
async function serve(answer = (_, response) => response.end('hello'), tunnelStatus = 403) {
  const seen = []
  const server = createServer((request, response) => {
    seen.push(request)
    answer(request, response)
  }).on('connect', (request, socket) => {
    seen.push(request)
    socket.end(`HTTP/1.1 ${tunnelStatus} No\r\n\r\n`)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  const host = `127.0.0.1:${server.address().port}`
  return { seen, host, url: `http://${host}` }
}

test.each(['HTTP_PROXY', 'http_proxy'])('%s forwards plain HTTP, with its credentials', async (name) => {
  const proxy = await serve()
  const response = await createFetch({ [name]: `me:p%40ss@${proxy.host}` })('http://site.invalid/a?b')

  expect(await response.text()).toBe('hello')
  expect(proxy.seen).toMatchObject([
    { url: 'http://site.invalid/a?b', headers: { 'proxy-authorization': `Basic ${btoa('me:p@ss')}` } },
  ])
})

test.each([
  [403, { code: 'CONFIG', message: expect.stringContaining('NO_PROXY') }],
  [407, { code: 'CONFIG', message: expect.stringContaining('user and password') }],
  [503, { message: 'fetch failed', cause: { message: 'The proxy answered HTTP 503.' } }],
])('a tunnel refused with %i is explained', async (status, error) => {
  const proxy = await serve(undefined, status)
  await expect(createFetch({ HTTPS_PROXY: proxy.url })('https://site.invalid')).rejects.toMatchObject(error)
  expect(proxy.seen).toMatchObject([{ method: 'CONNECT', url: 'site.invalid:443' }])
})

test('a refused password is explained for plain HTTP too', async () => {
  const proxy = await serve((_, response) => response.writeHead(407).end('Who are you?'))
  await expect(createFetch({ HTTP_PROXY: proxy.url })('http://site.invalid')).rejects.toThrow('user and password')
})

test('a host in NO_PROXY is looked up directly', async () => {
  const proxy = await serve()
  const dns = (await import('node:dns')).default
  const { lookup } = dns
  dns.lookup = (_host, _options, done) => done(new Error('No DNS'))
  onTestFinished(() => void (dns.lookup = lookup))
  const fetch = createFetch({ HTTP_PROXY: proxy.url, NO_PROXY: 'a.invalid, .corp.invalid' })

  await expect(fetch('http://git.corp.invalid')).rejects.toMatchObject({ cause: { message: 'No DNS' } })
  expect(proxy.seen).toEqual([])
})

test('loopback is never proxied, but a redirect away from it is', async () => {
  const proxy = await serve()
  const site = await serve((_, response) => response.writeHead(302, { location: 'http://site.invalid/' }).end())

  await createFetch({ HTTP_PROXY: proxy.url })(site.url)

  expect(site.seen).toHaveLength(1)
  expect(proxy.seen.map(({ url }) => url)).toEqual(['http://site.invalid/'])
})

test('loopback is known in each spelling', () => {
  const is = (host) => isLoopback(new URL(`http://${host}`).hostname)
  const own = ['LOCALHOST', 'a.localhost', '127.9.8.7', '127.1', '[0::1]', '[::ffff:127.0.0.1]', '0.0.0.0']
  expect(own.filter(is)).toEqual(own)
  expect(['localhost.invalid', 'notlocalhost', '127.0.0.1.invalid', '128.0.0.1', '[::2]'].filter(is)).toEqual([])
})

test.each(['http://me:sesame@', 'ftp://me:sesame@p.invalid', 'me:sesame%@p.invalid', 'http://me:1/sesame@p.invalid'])(
  'the malformed address %s is named by its variable, and spares loopback',
  async (address) => {
    const fetch = createFetch({ HTTPS_PROXY: address })
    const error = await fetch('https://site.invalid').catch((thrown) => thrown)

    expect(error.message).toMatch(/^HTTPS_PROXY is not a proxy's address/)
    expect(`${error.stack}${error.cause}`).not.toContain('sesame')
    expect((await fetch((await serve()).url)).ok).toBe(true)
  },
)

test("the dispatcher's limits on silence do not apply, and the program's dispatcher stays", async () => {
  const before = getGlobalDispatcher()
  const impatient = new Agent({ headersTimeout: 1, bodyTimeout: 1 })
  setGlobalDispatcher(impatient)
  onTestFinished(() => setGlobalDispatcher(before))
  // undici looks at its timers twice a second.
  const late = await serve((_, response) => setTimeout(() => response.end('late'), 1600))
  const halting = await serve((_, response) => response.write('a', () => setTimeout(() => response.end('b'), 1600)))
  const read = (get) => [late, halting].map(async ({ url }) => (await get(url)).text())

  const results = await Promise.allSettled([...read(fetch), ...read(createFetch({}))])

  expect(results.map(({ value }) => value)).toEqual([undefined, undefined, 'late', 'ab'])
  expect(getGlobalDispatcher()).toBe(impatient)
})

test('any password is accepted once encoded, is redacted, and stays in the environment of commands', () => {
  const check = (password) => {
    const env = { https_proxy: `http://me:${encodeURIComponent(password)}@proxy.invalid:3128` }
    const secrets = createSecrets(proxyPasswords(env))
    expect(proxySettings(env).httpsProxy).toBe(env.https_proxy)
    expect(secrets.redact(env.https_proxy)).toBe('http://me:[redacted]@proxy.invalid:3128')
    expect(secrets.scrub(env)).toEqual(env)
  }
  fc.assert(fc.property(fc.string({ minLength: 1, maxLength: 30, size: 'max' }), check), { seed: 1 })
})
