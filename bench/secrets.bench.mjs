import assert from 'node:assert/strict'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { findSecrets } from '../dist/plugins.js'
import { median } from './scratch.mjs'

const PROSE = 'Run the tests with `npm test`. The token for staging is in $TOKEN; see https://docs.invalid/a:b.\n'
// Starts of matches that never finish, and whole matches by the thousand.
const HOSTILE = [
  'a',
  ' ',
  'eyJ',
  'eyJaaaaaaaa.',
  'xoxb-',
  'xoxb-a ',
  '://a:',
  'curl ',
  'curl -u ',
  'mysql ',
  'token=$',
  'token ',
  '--token',
  'token="the ',
  'secret_access_key ',
  '-----BEGIN PRIVATE KEY-----',
  `AKIA${'B'.repeat(16)} `,
]
const fill = (piece, size) => piece.repeat(Math.ceil(size / piece.length)).slice(0, size)

async function time(text, runs) {
  const times = []
  for (let n = 0; n < runs; n++) {
    const start = performance.now()
    await findSecrets(text)
    times.push(performance.now() - start)
  }
  return median(times)
}

async function worst(size) {
  const times = []
  for (const piece of HOSTILE) times.push(await time(fill(piece, size), 3))
  return Math.max(...times)
}

export default async function measure() {
  setFlagsFromString('--expose-gc')
  const collect = runInNewContext('gc')
  const heap = () => {
    collect()
    return process.memoryUsage().heapUsed / 2 ** 20
  }
  assert.deepEqual(await findSecrets(`ghp_${fill('aB3', 36)}`), [{ kind: 'GitHub token' }])
  await time(fill(PROSE, 1024), 500)
  const before = heap()
  const typical = await time(fill(PROSE, 1024), 10_000)
  const growth = heap() - before
  return [
    ['Secret scan of 1 KiB', typical, 'ms', 1],
    ['Heap growth over 10,000 scans', growth, 'MB', 2],
    ['Secret scan of the worst hostile 16 KiB', await worst(2 ** 14), 'ms'],
    ['Secret scan of the worst hostile 64 KiB', await worst(2 ** 16), 'ms', 200],
  ]
}
