import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import fc from 'fast-check'
import { permissionRules } from 'swarmup/plugins'
import { call, testTeam } from 'swarmup/testing'
import { expect, onTestFinished, test } from 'vitest'
import { needs } from '../../../tests/support/needs.js'

async function grep(options, ...inputs) {
  const lead = inputs.map((input) => call('Grep', { pattern: 'hit', ...input }))
  const team = await testTeam({ ...options, scripts: { lead } })
  await team.run('Go')
  return team.model.results('lead')
}
const filesOf = (...paths) => Object.fromEntries(paths.map((path) => [path, 'hit']))

const WORDS = ['foo', 'Foo', 'bar', 'foobar', 'a-b', '42', '[x]', '{y}', 'λ', '\t', 'f(1)', '"q"']
const PATTERNS =
  String.raw`foo ^foo bar$ ^$ (?i)FOO foo|42 \bbar\b [[:upper:]] [^[:alpha:][:space:]]+ \[[^]]+\] []y] \p{Greek}
  \p{Lu}o\x{6f} (?P<n>\d+) \{y\} \pL\-b f\(1\) (?x)f#c o{2}b [[:punct:]]\p{Ll} fo+.42`.split(/\s+/)

test('the output is that of ripgrep', { timeout: 60_000 }, async (context) => {
  needs(context, 'rg')
  const line = fc.array(fc.constantFrom(...WORDS), { maxLength: 3 }).map((words) => `${words.join(' ')}\n`)
  const texts = fc.sample(fc.array(line, { minLength: 4, maxLength: 12 }), { seed: 1, numRuns: 6 })
  const names = ['a.ts', 'b.py', 'c/d.test.ts', 'c/e.tsx', 'f/g.md', 'f/h.py']
  const files = Object.fromEntries(names.map((name, n) => [name, texts[n].join('')]))
  const cwd = mkdtempSync(join(tmpdir(), 'grep-'))
  onTestFinished(() => rmSync(cwd, { recursive: true }))
  for (const name of names) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true })
    writeFileSync(join(cwd, name), files[name])
  }
  const some = (...choices) => fc.constantFrom({}, ...choices)
  const parts = fc.tuple(
    fc.oneof(
      { weight: 4, arbitrary: fc.constantFrom(...PATTERNS).map((pattern) => ({ pattern })) },
      {
        weight: 1,
        arbitrary: fc.constantFrom('foo.*?42', 'r\\n\\S', '^42.+?o$').map((pattern) => ({ pattern, multiline: true })),
      },
    ),
    some({ '-i': true }),
    some({ '-A': 1 }, { '-B': 2 }, { '-C': 1 }, { '-A': 3, '-B': 1 }, { '-l': true }, { '-c': true }, { '-v': true }),
    some({ type: 'py' }, { type: 'ts' }, { glob: ['*.{ts,md}', '!*.test.ts'] }, { glob: ['!c'] }, { glob: ['f/**'] }),
  )
  const inputs = fc
    .sample(parts, { seed: 2, numRuns: 150 })
    .map((list) => Object.assign({}, ...list))
    // After a match that spans lines, ripgrep's own answer to these differs between its versions.
    .filter((input) => !input.multiline || !(input['-v'] || input['-c']))
  inputs.push({ pattern: 'o+|\\d', '-o': true }, { pattern: 'foo', '-w': true }, { pattern: 'f(1)', '-F': true })

  function ripgrep({ pattern, glob = [], type, multiline, ...flags }) {
    const args = [
      ...Object.entries(flags).map(([flag, value]) => (value === true ? flag : `${flag}${value}`)),
      ...glob.map((one) => `--glob=${one}`),
      ...(type ? ['-t', type] : []),
      ...(multiline ? ['-U', '--multiline-dotall'] : []),
      // A comment would swallow what ripgrep puts after the pattern.
      `--regexp=${pattern.replace(/#.*/, '$&\n')}`,
    ]
    const options = { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] }
    const { stdout, stderr } = spawnSync('rg', ['--no-config', '--no-ignore', '--sort=path', '-n', ...args], options)
    return stderr || stdout.replace(/\n$/, '') || 'No line matches.'
  }

  const results = await grep({ files }, ...inputs)

  expect(results.map((text, n) => [inputs[n], text])).toEqual(inputs.map((input) => [input, ripgrep(input)]))
  expect(new Set(results).size).toBeGreaterThan(80)
})

test('globs are taken in the forms that models write', async () => {
  const files = filesOf('a.md', 'my docs/b.md', 'src/[post-id]/c.ts', 'src/d.test.ts', 'src/p/e.tsx')
  const cases = [
    [{ glob: '*.md,*.tsx' }, 'a.md|my docs/b.md|src/p/e.tsx'],
    [{ glob: '!*.test.ts *.{ts,tsx}' }, 'src/[post-id]/c.ts|src/p/e.tsx'],
    [{ glob: 'my docs/*.md' }, 'my docs/b.md'],
    [{ glob: 'src/**/*.tsx', path: 'src' }, 'src/p/e.tsx'],
    [{ glob: '/project/src/*.ts' }, 'src/d.test.ts'],
    [{ glob: 'src/[post-id]/' }, 'src/[post-id]/c.ts'],
    [{ glob: 'src/[o-q]/*' }, 'src/p/e.tsx'],
    [{ glob: '*.md', exclude: 'my docs' }, 'a.md'],
    [{ type: 'tsx', glob: '' }, 'src/p/e.tsx'],
  ]

  const results = await grep({ files }, ...cases.map(([input]) => ({ ...input, output_mode: 'files_with_matches' })))

  expect(results).toEqual(cases.map(([, names]) => names.replaceAll('|', '\n')))
})

test('other spellings, and numbers and flags in strings, are taken', async () => {
  const files = { 'a.md': 'one\nHIT\ntwo', 'v1.0 notes/b.md': 'hit', LICENSE: 'hit' }
  const inputs = [
    { case_insensitive: 'true', context: '1', include: 'a.md', '-n': true },
    { glob: 'v1.0 notes/*', limit: '5' },
    { glob: 'README,LICENSE' },
  ]

  expect(await grep({ files }, ...inputs)).toEqual([
    'a.md-1-one\na.md:2:HIT\na.md-3-two',
    'v1.0 notes/b.md:1:hit',
    'LICENSE:1:hit',
  ])
})

test('output is paged, and a count is whole', async () => {
  const files = { a: '\ufeffhit\r\n'.padEnd(6 + 5 * 299, 'hit\r\n') }
  const pages = [
    { head_limit: 1 },
    { head_limit: 2, offset: 298, '-n': false },
    { offset: 300 },
    { output_mode: 'count' },
  ]

  const [plain, all, ...results] = await grep({ files }, {}, { head_limit: 0 }, ...pages)

  expect(plain).toMatch(/a:200:hit\n\[More than 200 lines match. Narrow the search.\]$/)
  expect(all).toMatch(/a:300:hit$/)
  expect(results).toEqual([
    'a:1:hit\n[There is more. Go on with offset: 1.]',
    'a:hit\na:hit',
    'Nothing is at offset 300: the output ends after 300.',
    'a:300',
  ])
})

test("JavaScript's patterns work, and a likely slip gets a hint", async () => {
  const files = { a: 'x: string[] = {}\r\nhit\r\n' }
  const patterns = ['(?<=x)[^]*[=]', 'string[] = {}', 'x\\|hit', '\\}\\nhit', 'h(?i)IT', '[[:nope:]]']

  const results = await grep({ files }, ...patterns.map((pattern) => ({ pattern })), {
    pattern: '\\}\\nhit',
    multiline: true,
  })

  expect(results).toEqual([
    'a:1:x: string[] = {}',
    'a:1:x: string[] = {}',
    expect.stringContaining('For "or", write |.'),
    expect.stringContaining('set multiline: true'),
    'a:2:hit\n[(?i) was applied to the whole pattern.]',
    expect.stringContaining('[:nope:] is no class'),
    'a:1:x: string[] = {}\na:2:hit',
  ])
})

test('a skipped file is named when the call points at it', async () => {
  const files = { ...filesOf('a.md', 'b.log', 'dist/c.js'), '.gitignore': '*.log\ndist', 'd.png': 'hit\0' }
  const inputs = [{}, { path: 'd.png' }, { glob: '*.png' }, { glob: '*.log' }, { glob: 'dist/**' }, { path: 'b.log' }]

  expect(await grep({ files }, ...inputs)).toEqual([
    'a.md:1:hit',
    'No line matches.\n[Skipped d.png: binary.]',
    'No line matches.\n[Skipped d.png: binary.]',
    expect.stringContaining('[Skipped b.log: ignored by git.'),
    expect.stringContaining('[Skipped dist: ignored by git.'),
    'b.log:1:hit',
  ])
  expect(await grep({ files: { a: 'hit', big: 'x'.repeat(21 * 2 ** 20) } }, {})).toEqual([
    'a:1:hit\n[Skipped big: larger than 20 MiB. Use grep in Bash.]',
  ])
})

test('no mode or note tells what a denied file holds, or a name that the call did not give', async () => {
  const files = { ...filesOf('vault/deep/key', 'vault/b.log'), 'vault/c.png': '\0', '.gitignore': '*.log' }
  const plugins = [permissionRules({ deny: ['Read(vault/**)'] })]
  const wide = [{ '-l': true }, { '-c': true }, { glob: '*.{png,log}' }, { glob: '[a-z][a-z][a-z]' }]

  expect(await grep({ files, plugins }, ...wide, { glob: 'key' }, { glob: 'key', pattern: 'miss' })).toEqual([
    ...wide.map(() => 'No line matches.'),
    ...Array(2).fill('No line matches.\n[Skipped key: you may not read it.]'),
  ])
})
