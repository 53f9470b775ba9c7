import fc from 'fast-check'
import { memfs } from 'memfs'
import { expect, test } from 'vitest'
import { openChain } from '../core/store/chain.js'
import { createDisk } from '../core/store/disk.js'
import { verifyChain } from './verify-chain.js'

const LOG = '/audit.ndjson'
const KEY = 'made-up-key-0123456789'

function logOf(texts, old = 0) {
  const { fs } = memfs({ [LOG]: '{"id":"old"}\n'.repeat(old) })
  const disk = createDisk({ fs, redact: (text) => text.replaceAll(KEY, '[redacted]'), warn() {} }, () => {})
  const host = (more) => {
    const chain = openChain(disk, LOG)
    for (const text of more) chain.append({ text, runStartedAt: 1 })
    return chain
  }
  const { hash } = host(texts).seal()
  const lines = () => fs.readFileSync(LOG, 'utf8').split('\n').slice(0, -1)
  const save = (all) => fs.writeFileSync(LOG, all.map((line) => `${line}\n`).join(''))
  return { fs, hash, host, lines, save, verify: (expected) => verifyChain(fs, LOG, expected) }
}

const TAMPERINGS = [
  ['changed', (lines, at) => lines.with(at, lines[at].replace('"text":"', '"text":"x'))],
  ['changed', (lines, at) => lines.with(at, lines[at].replace(/,"seq":\d+,"prev":"\w+","hash":"\w+"}$/, '}'))],
  ['changed', (lines, at) => lines.with(at, lines[at].slice(0, 9))],
  ['removed', (lines, at) => lines.toSpliced(at, 1)],
  ['removed', (lines, at) => lines.slice(0, at)],
  ['inserted', (lines, at) => lines.toSpliced(at, 0, '{"runStartedAt":1}')],
  ['inserted', (lines, at) => lines.toSpliced(at, 0, lines.at(-1)), 'not last'],
  ['reordered', (lines, at) => [...lines.toSpliced(at, 1), lines[at]], 'not last'],
]

test('whatever is done to an entry, that entry is named', () => {
  const texts = fc.array(fc.oneof(fc.string({ unit: 'binary' }), fc.constant(KEY)), { minLength: 2, maxLength: 8 })
  fc.assert(
    fc.property(texts, fc.nat(2), fc.nat(), fc.constantFrom(...TAMPERINGS), (all, old, pick, [kind, tamper, spare]) => {
      const log = logOf(all, old)
      expect(log.verify(log.hash)).toMatchObject({ ok: true, chained: all.length, unchained: old, afterExpected: 0 })
      const index = pick % (all.length - (spare ? 1 : 0))

      log.save(tamper(log.lines(), old + index))

      expect(log.verify().fault).toMatchObject({ kind, seq: index + 1, line: old + index + 1 })
    }),
    { seed: 1, numRuns: 400 },
  )
})

test('a torn last line is no fault, and the next host chains on', () => {
  const log = logOf(['a'])
  log.host(['b'])
  log.fs.appendFileSync(LOG, '{"text":"c')
  expect(log.verify()).toMatchObject({ ok: true, chained: 2, torn: true })

  log.host(['d'])

  expect(log.verify(log.hash)).toMatchObject({ ok: true, chained: 3, torn: false, afterExpected: 2 })
})

test('a later run does not cover a cut tail, and the expected hash shows one with no other trace', () => {
  const [covered, traceless] = [logOf(['a', 'b']), logOf(['a', 'b'])]
  for (const log of [covered, traceless]) log.save(log.lines().slice(0, 1))
  covered.host(['c']).seal()
  traceless.fs.rmSync('/audit-end.json')

  expect(covered.verify().fault).toMatchObject({ kind: 'removed', seq: 2 })
  expect([traceless.verify().ok, traceless.verify(traceless.hash).ok]).toEqual([true, false])
})

test('a line can not be passed off as older than the chain', () => {
  const log = logOf(['a'], 1)
  log.save(['{"id":"forged"}', ...log.lines()])

  expect(log.verify().ok).toBe(false)
})
