import { PACKAGE, testFile, type Job } from '../job.js'

export const pages: Job = {
  name: 'pages',
  goal: 'The last page of a list goes missing when it is not full. Fix src/pages.js, so that `npm test` passes.',
  files: {
    'package.json': PACKAGE,
    'src/pages.js': `/** How many pages it takes to show \`total\` items. */
export function pageCount(total, size) {
  return Math.floor(total / size)
}

/** The items of one page. The first page is 1. */
export function pageOf(items, page, size) {
  return items.slice((page - 1) * size, page * size)
}
`,
    'test/pages.test.js': testFile(
      `import { pageCount } from '../src/pages.js'`,
      `test('a page that is not full counts', () => {
  assert.equal(pageCount(25, 10), 3)
})`,
    ),
  },
  solution: {
    'src/pages.js': `/** How many pages it takes to show \`total\` items. */
export function pageCount(total, size) {
  return Math.ceil(total / size)
}

/** The items of one page. The first page is 1. */
export function pageOf(items, page, size) {
  return items.slice((page - 1) * size, page * size)
}
`,
  },
  modules: { pages: 'src/pages.js' },
  check: [
    ['pages.pageCount(25, 10)', 3],
    ['pages.pageCount(21, 10)', 3],
    ['pages.pageCount(20, 10)', 2],
    ['pages.pageCount(0, 10)', 0],
    ['pages.pageOf([1, 2, 3, 4, 5], 3, 2)', [5]],
  ],
}
