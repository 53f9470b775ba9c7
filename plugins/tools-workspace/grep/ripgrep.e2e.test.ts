import fs from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import fc from 'fast-check'
import { createTeam } from 'swarmup'
import { permissionRules } from 'swarmup/plugins'
import { expect, onTestFinished, test } from 'vitest'
import { realSystem } from '../../../system/real-system.js'
import { needs } from '../../../tests/support/needs.js'
import { findAll } from './find.js'
import { compilePattern } from './pattern.js'
import { withoutMatch } from './ripgrep.js'

function folderOf(files) {
  const top = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'swarm-ripgrep-')))
  onTestFinished(() => fs.rmSync(top, { recursive: true }))
  for (const [path, bytes] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(top, 'project', path)), { recursive: true })
    fs.writeFileSync(join(top, 'project', path), bytes)
  }
  return join(top, 'project')
}

const BYTES = [...'abkK1_ -éÉλ😀\u212a\u00a0\ufeff\r\n', '\r\n', [0xe9], [0xf0, 0x9f]].map((each) => Buffer.from(each))
const ATOMS = String.raw`a b k é λ 😀 . \w \W \s \S \d \n \r [a-k] [^a] [é1] \p{L} \x{1f600} (a|b) (?:1|) \ufffd`
const PLACES = String.raw`^ $ \b \B \A \z (?=a) (?!a) (?<!b) |`

test('ripgrep rules out no file that matches, and most that do not', async (context) => {
  needs(context, 'rg')
  const content = fc.array(fc.constantFrom(...BYTES), { maxLength: 7 }).map((parts) => Buffer.concat(parts))
  const files = fc.sample(content, { seed: 1, numRuns: 250, unbiased: true })
  const top = folderOf(files)
  const texts = files.map((bytes, n) => [join(top, `${n}`), new TextDecoder().decode(bytes)])
  const repeated = fc.tuple(fc.constantFrom(...ATOMS.split(' ')), fc.constantFrom('', '', '', '+', '*?', '?', '{2}'))
  const piece = fc.oneof(
    { weight: 3, arbitrary: repeated.map((parts) => parts.join('')) },
    { weight: 1, arbitrary: fc.constantFrom(...PLACES.split(' ')) },
  )
  const pattern = fc.array(piece, { minLength: 1, maxLength: 4 }).map((pieces) => pieces.join(''))
  const inputs = fc.record({
    pattern,
    '-i': fc.boolean(),
    '-w': fc.constantFrom(false, false, true),
    multiline: fc.boolean(),
  })
  const totals = { ruledOut: 0, unmatched: 0 }

  await fc.assert(
    fc.asyncProperty(inputs, async (input) => {
      const query = { regex: compilePattern(input).regex, multiline: input.multiline, maxHits: 1, countAll: false }
      const matched = [...findAll(query, texts).keys()]
      const ruledOut = await withoutMatch(realSystem, top, query, [], new AbortController().signal)
      expect(matched.filter((path) => ruledOut.has(path)).map((path) => files[basename(path)].toString('hex'))).toEqual(
        [],
      )
      totals.ruledOut += ruledOut.size
      totals.unmatched += texts.length - matched.length
    }),
    { seed: 1, numRuns: Number(process.env.SOAK_ROUNDS ?? 10) * 15 },
  )
  expect(totals.ruledOut / totals.unmatched).toBeGreaterThan(0.5)
})

test('a search gives the same with ripgrep as without, whatever else ripgrep would read or skip', async (context) => {
  needs(context, 'rg')
  const cwd = folderOf({
    ...Object.fromEntries(
      ['a.ts', '.hidden/b.ts', 'dot.ts', 'local.ts', 'x.js', 'out/c.ts', 'payroll/d.ts'].map((path) => [
        path,
        'a hit\n',
      ]),
    ),
    '.git/info/exclude': 'local.ts',
    '.git/hit': 'hit',
    '.gitignore': 'out\nmade.ts\n{x,y}.js',
    '.ignore': 'dot.ts',
    'made.ts': 'none',
    'none.ts': 'none',
    'payroll/none.ts': 'none',
    'image.png': '\0none',
    'large.log': 'x'.repeat(21 * 2 ** 20),
    rgrc: '--invert-match',
  })
  const inputs = [
    ...[undefined, '*.ts', '*.png', 'none.ts', 'out/**', '!a.ts', '+(a|x).*'].map((glob) => ({ glob })),
    { glob: '*.png', multiline: true },
    { path: 'out' },
    { pattern: '(?<=a )hit' },
    { pattern: String.raw`(n)o\1e` },
    { '-v': true, type: 'ts' },
  ]
  async function results(PATH) {
    const texts = []
    async function agent({ call }) {
      for (const input of inputs) texts.push((await call('Grep', { pattern: 'hit', ...input })).text)
    }
    const plugins = [permissionRules({ deny: ['Read(payroll/**)'] })]
    const env = { PATH, RIPGREP_CONFIG_PATH: join(cwd, 'rgrc') }
    await createTeam({ lead: { agent }, plugins }, { cwd, home: join(cwd, '../home'), env }).run('Go')
    return texts
  }

  const found = await results(process.env.PATH)

  expect(found).toEqual(await results('/nowhere'))
  expect(found[0].match(/^\S+(?=:1:)/gm)).toEqual(['.hidden/b.ts', 'a.ts', 'dot.ts', 'local.ts', 'x.js'])
  expect(found[0]).toContain('Skipped large.log')
})

test('a program called rg in the project is never run', async () => {
  const cwd = folderOf({ 'a.ts': 'hit', 'node_modules/.bin/rg': '#!/bin/sh\n: > "$0.ran"\n' })
  const bin = join(cwd, 'node_modules/.bin')
  fs.chmodSync(join(bin, 'rg'), 0o755)
  let found
  const agent = async ({ call }) => void (found = await call('Grep', { pattern: 'hit' }))
  const env = { PATH: `${bin}:${process.env.PATH}` }

  await createTeam({ lead: { agent } }, { cwd, home: join(cwd, '../home'), env }).run('Go')

  expect([found.text, fs.readdirSync(bin)]).toEqual([expect.stringContaining('a.ts'), ['rg']])
})
