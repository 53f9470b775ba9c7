import { memfs } from 'memfs'
import { expect, test } from 'vitest'
import { cachesIn } from './caches.js'

function machine(files = {}, env = {}) {
  const { fs, vol } = memfs(files)
  return { fs, vol, env: { HOME: '/home/me', ...env } }
}

test("the user's Cargo settings and package managers apply, and the user's downloads are not shared", () => {
  const system = machine(
    {
      '/opt/cargo/config.toml': 'mirror',
      '/opt/cargo/registry/crate': '',
      '/home/me/.cache/node/corepack/lastKnownGood.json': 'defaults',
      '/home/me/.cache/node/corepack/v1/pnpm/9.0.0/pnpm.js': 'pnpm',
    },
    { CARGO_HOME: '/opt/cargo' },
  )
  const { fs, vol } = system
  const before = vol.toJSON(['/opt', '/home'])

  const { CARGO_HOME, COREPACK_HOME } = cachesIn(system, '/caches')

  expect(fs.readdirSync(CARGO_HOME)).toEqual(['config.toml'])
  expect(fs.readlinkSync(`${CARGO_HOME}/config.toml`)).toBe('/opt/cargo/config.toml')
  expect(fs.readFileSync(`${COREPACK_HOME}/v1/pnpm/9.0.0/pnpm.js`, 'utf8')).toBe('pnpm')
  expect(fs.readFileSync(`${COREPACK_HOME}/lastKnownGood.json`, 'utf8')).toBe('defaults')
  fs.mkdirSync(`${COREPACK_HOME}/v1/pnpm/9.1.0`)
  fs.writeFileSync(`${COREPACK_HOME}/lastKnownGood.json`, 'newer')
  expect(vol.toJSON(['/opt', '/home'])).toEqual(before)
})

test('a link that a command left in the caches is not followed', () => {
  const system = machine({ '/home/me/.cargo/config.toml': '', '/elsewhere': null })
  const { CARGO_HOME } = cachesIn(system, '/caches')
  system.fs.rmSync(CARGO_HOME, { recursive: true })
  system.fs.symlinkSync('/elsewhere', CARGO_HOME)

  cachesIn(system, '/caches')

  expect(system.fs.readdirSync('/elsewhere')).toEqual([])
})

test("Yarn's cache is moved only if the user's variable already overrides the project's", () => {
  expect(cachesIn(machine(), '/caches')).not.toHaveProperty('YARN_CACHE_FOLDER')
  expect(cachesIn(machine({}, { YARN_CACHE_FOLDER: '/home/me/yarn' }), '/caches').YARN_CACHE_FOLDER).toBe(
    '/caches/yarn/cache',
  )
})
