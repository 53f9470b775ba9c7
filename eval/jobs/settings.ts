import { PACKAGE, testFile, type Job } from '../job.js'

export const settings: Job = {
  name: 'settings',
  goal: 'Users report two bugs. The timeout of one client shows up in clients that are made later. And `retries: 0` is ignored. Find the causes and fix them, so that the code does what its comments say.',
  files: {
    'package.json': PACKAGE,
    'src/defaults.js': `export const defaults = { retries: 3, verbose: false, http: { timeout: 5000, headers: { accept: 'text/plain' } } }
`,
    'src/merge.js': `const isObject = (value) => typeof value === 'object' && value !== null && !Array.isArray(value)

/** A new object, in which \`extra\` wins over \`base\` at every depth. An undefined value counts as not given. */
export function merge(base, extra) {
  const result = { ...base }
  for (const [key, value] of Object.entries(extra)) {
    if (isObject(value) && isObject(base[key])) Object.assign(result[key], value)
    else result[key] = value || base[key]
  }
  return result
}
`,
    'src/client.js': `import { defaults } from './defaults.js'
import { merge } from './merge.js'

export function createClient(options = {}) {
  const settings = merge(defaults, options)
  return { settings, attempts: settings.retries + 1 }
}
`,
    'test/settings.test.js': testFile(
      `import { createClient } from '../src/client.js'`,
      `test('clients do not share settings', () => {
  createClient({ http: { timeout: 1 } })
  assert.equal(createClient().settings.http.timeout, 5000)
})`,
    ),
  },
  solution: {
    'src/merge.js': `const isObject = (value) => typeof value === 'object' && value !== null && !Array.isArray(value)

/** A new object, in which \`extra\` wins over \`base\` at every depth. An undefined value counts as not given. */
export function merge(base, extra) {
  const result = { ...base }
  for (const [key, value] of Object.entries(extra)) {
    if (isObject(value) && isObject(base[key])) result[key] = merge(base[key], value)
    else if (value !== undefined) result[key] = value
  }
  return result
}
`,
  },
  modules: { client: 'src/client.js' },
  check: [
    [
      '[client.createClient({ http: { timeout: 1 } }), client.createClient()].map((each) => each.settings.http.timeout)',
      [1, 5000],
    ],
    ['client.createClient({ retries: 0 }).attempts', 1],
    ['client.createClient({ retries: undefined }).attempts', 4],
    [
      "client.createClient({ http: { timeout: 0, headers: { from: 'me' } } }).settings.http",
      { timeout: 0, headers: { accept: 'text/plain', from: 'me' } },
    ],
  ],
}
