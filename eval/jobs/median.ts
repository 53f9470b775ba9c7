import { PACKAGE, testFile, type Job } from '../job.js'

export const median: Job = {
  name: 'median',
  goal: 'Our latency summary shows the wrong median, and its "latest" is not the latest time. Find the cause and fix it. `npm test` shows part of it.',
  files: {
    'package.json': PACKAGE,
    'src/stats.js': `/** The middle value, or the mean of the middle two. It leaves \`values\` as it is. */
export function median(values) {
  const sorted = values.sort()
  const middle = Math.floor(sorted.length / 2)
  return sorted.length % 2 ? sorted[middle] : (sorted[middle - 1] + sorted[middle]) / 2
}
`,
    'src/summary.js': `import { median } from './stats.js'

/** \`times\` are response times in milliseconds, oldest first. */
export function summary(times) {
  return { median: median(times), latest: times.at(-1) }
}
`,
    'test/median.test.js': testFile(
      `import { summary } from '../src/summary.js'`,
      `test('the median is the middle time', () => {
  assert.equal(summary([9, 100, 30, 5, 20]).median, 20)
})`,
    ),
  },
  solution: {
    'src/stats.js': `/** The middle value, or the mean of the middle two. It leaves \`values\` as it is. */
export function median(values) {
  const sorted = [...values].sort((a, b) => a - b)
  const middle = Math.floor(sorted.length / 2)
  return sorted.length % 2 ? sorted[middle] : (sorted[middle - 1] + sorted[middle]) / 2
}
`,
  },
  modules: { stats: 'src/stats.js', report: 'src/summary.js' },
  check: [
    ['report.summary([9, 100, 30, 5, 20])', { median: 20, latest: 20 }],
    ['stats.median([10, 2, 33, 4])', 7],
    ['((list) => [stats.median(list), list])([3, 1, 2])', [2, [3, 1, 2]]],
  ],
}
