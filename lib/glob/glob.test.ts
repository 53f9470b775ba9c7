import fc from 'fast-check'
import picomatch from 'picomatch'
import { expect, test } from 'vitest'
import { compileGlob, escapeGlob, fold } from './index.js'

const joined = (item, by, maxLength) => fc.array(item, { minLength: 1, maxLength }).map((items) => items.join(by))
const seeded = { seed: 1, numRuns: 2000 }

test('an ordinary glob matches what picomatch does', () => {
  const atoms = ['a', 'b', '.c', '*', '?', '[ab]', '[^a]', '[a-c]', '{a,b.c}', '{a,b/a}', '@(a|bb)', '+(a|b)']
  const name = joined(fc.constantFrom(...atoms), '', 3).filter((text) => !/\*\*|[\])}][+?]|\*[@+]/.test(text))
  const glob = fc.tuple(joined(fc.oneof(name, fc.constant('**')), '/', 2), name).map((parts) => parts.join('/'))
  const path = joined(joined(fc.constantFrom('a', 'b', '.c'), '', 2), '/', 3)
  let matched = 0

  fc.assert(
    fc.property(fc.oneof(name, glob), fc.array(path, { minLength: 10 }), (pattern, paths) => {
      const theirs = picomatch(pattern, { dot: true })
      const expected = paths.filter((each) => theirs(each))
      expect(paths.filter(compileGlob(pattern))).toEqual(expected)
      matched += expected.length
    }),
    seeded,
  )
  expect(matched).toBeGreaterThan(500)
})

const noise = joined(fc.constantFrom(...'ab/*?[]{}()!+@|\\^,.-:é😀'), '', 12)

test('any text is a glob, and once escaped it matches only itself', () =>
  fc.assert(
    fc.property(noise, noise, fc.constantFrom('narrow', 'wide', 'plain', 'git'), (text, other, reading) => {
      expect(compileGlob(text, reading)(other)).toBeTypeOf('boolean')
      expect([text, other].map(compileGlob(escapeGlob(text), reading))).toEqual([true, text === other])
    }),
    seeded,
  ))

test.each([
  ['(admin)', 'admin'],
  ['[id]', 'i'],
  ['[id].tsx', 'd.tsx'],
  ['[post-id]', 'p'],
  ['[...slug]', 's'],
  ['[[...slug]]', 's]'],
])('%s is a name, and to a wide reading also %s', (name, other) => {
  const paths = [`app/${name}/x`, `app/${other}/x`]

  expect(paths.map(compileGlob(`app/${name}/*`))).toEqual([true, false])
  expect(paths.map(compileGlob(`app/${name}/*`, 'wide'))).toEqual([true, true])
})

test.each([
  ['[abc]/x', 'b/x', 'd/x'],
  ['*.[tj]s', 'a.js', 'a.cs'],
  ['[Mm]akefile', 'makefile', 'Rakefile'],
  ['v[0-9]+', 'v12', 'v1a'],
  ['[!a]', 'b', 'a'],
  ['[[:digit:]]x', '1x', 'ax'],
  ['{1..3}', '2', '4'],
  ['(a|b)/x', 'b/x', 'c/x'],
  ['!(*.test).ts', 'a.ts', 'a.test.ts'],
  ['{**/a,b}', 'x/y/a', 'x/b'],
  ['@modal/(.)photo/+page/{x}', '@modal/(.)photo/+page/{x}', '@modal/.photo/+page/x'],
  ['caf\u00e9/?', 'cafe\u0301/😀', 'cafe/a'],
])('%s matches %s and not %s', (glob, yes, no) => expect([yes, no].map(compileGlob(glob))).toEqual([true, false]))

test('stars and braces can not make a match endless, and nested repeats are an error', () => {
  const name = 'a'.repeat(200)

  for (const glob of [`${'*a'.repeat(40)}*[b]`, `${'{a,aa}'.repeat(100)}[b]`, '+(a|aa)[b]', '{1..999999999}'])
    expect(compileGlob(glob)(name)).toBe(false)
  expect(compileGlob(`${'**/a/'.repeat(30)}[b]`)(`${'a/'.repeat(100)}a`)).toBe(false)
  expect(() => compileGlob(`${'!(*'.repeat(20)}a${')'.repeat(20)}`)(name)).toThrow('too slow')
})

test('spellings that macOS takes for one path fold to one', () =>
  expect(fold('/CAFE\u0301/ΟΔΟΣ/ſwarm')).toBe(fold('/caf\u00e9/οδοσ/swarm')))
