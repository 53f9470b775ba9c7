import { PACKAGE, testFile, type Job } from '../job.js'

export const cache: Job = {
  name: 'cache',
  goal: 'The cache in src/cache.js loads a key twice when two calls for it overlap. Make it load each key once, whatever the value is. A load that fails must still be tried again by the next call.',
  files: {
    'package.json': PACKAGE,
    'src/cache.js': `/** Wraps an async \`load(key)\`, so that each key is loaded once. */
export function cached(load) {
  const values = new Map()
  return async (key) => {
    if (!values.get(key)) values.set(key, await load(key))
    return values.get(key)
  }
}
`,
    'test/cache.test.js': testFile(
      `import { cached } from '../src/cache.js'`,
      `test('calls that overlap share one load', async () => {
  let loads = 0
  const get = cached(async () => ++loads)
  await Promise.all([get('a'), get('a')])
  assert.equal(loads, 1)
})`,
    ),
  },
  solution: {
    'src/cache.js': `export function cached(load) {
  const loads = new Map()
  return async (key) => {
    if (!loads.has(key)) {
      loads.set(key, load(key))
      loads.get(key).catch(() => loads.delete(key))
    }
    return loads.get(key)
  }
}
`,
  },
  modules: { cache: 'src/cache.js' },
  check: [
    [
      "(() => { let n = 0; const get = cache.cached(async () => ++n); return Promise.all([get('a'), get('a'), get('b')]) })()",
      [1, 1, 2],
    ],
    [
      "(async () => { let n = 0; const get = cache.cached(async () => n++); return [await get('a'), await get('a')] })()",
      [0, 0],
    ],
    [
      "(async () => { let n = 0; const get = cache.cached(async () => { if (!n++) throw new RangeError(); return 'ok' }); return [await thrown(() => get('a')), await get('a')] })()",
      ['RangeError', 'ok'],
    ],
  ],
}
