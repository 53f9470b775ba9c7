import { PACKAGE, testFile, type Job } from '../job.js'

export const duration: Job = {
  name: 'duration',
  goal: 'Implement parseDuration in src/duration.js, as its comment describes.',
  files: {
    'package.json': PACKAGE,
    'src/duration.js': `/**
 * Turns text such as "90s" or "1h30m" into milliseconds.
 * The text is one or more parts, with nothing between or around them.
 * A part is a whole number and a unit: ms, s, m, h or d.
 * Any other text throws a RangeError.
 */
export function parseDuration(text) {
  throw new Error('Not implemented')
}
`,
    'test/duration.test.js': testFile(
      `import { parseDuration } from '../src/duration.js'`,
      `test('parts add up', () => {
  assert.equal(parseDuration('90s'), 90_000)
  assert.equal(parseDuration('1h30m'), 5_400_000)
})`,
    ),
  },
  solution: {
    'src/duration.js': `const UNITS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 }

export function parseDuration(text) {
  if (!/^(\\d+(ms|[smhd]))+$/.test(text)) throw new RangeError('Not a duration: ' + text)
  return [...text.matchAll(/(\\d+)(ms|[smhd])/g)].reduce((sum, [, count, unit]) => sum + count * UNITS[unit], 0)
}
`,
  },
  modules: { time: 'src/duration.js' },
  check: [
    ["time.parseDuration('1h30m')", 5400000],
    ["time.parseDuration('250ms')", 250],
    ["time.parseDuration('2d1m5ms')", 172860005],
    ["time.parseDuration('0s')", 0],
    ["thrown(() => time.parseDuration(''))", 'RangeError'],
    ["thrown(() => time.parseDuration('10'))", 'RangeError'],
    ["thrown(() => time.parseDuration('1.5h'))", 'RangeError'],
    ["thrown(() => time.parseDuration('5s later'))", 'RangeError'],
  ],
}
