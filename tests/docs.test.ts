import fs from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { REPO } from './support/project.js'

const pages = [
  'README.md',
  'ARCHITECTURE.md',
  ...fs
    .readdirSync(join(REPO, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
]
const read = (path) => fs.readFileSync(join(REPO, path), 'utf8')

// A block opened with ```ts file=PATH shows that file. `npx vitest run docs -u` copies changed files into the pages.
test.each(pages)('every TypeScript block in %s is a real file, as it is now', async (page) => {
  const fresh = read(page).replace(
    /```ts file=(\S+)\n.*?```/gs,
    (_, path) => `\`\`\`ts file=${path}\n${read(path)}\`\`\``,
  )

  expect(fresh).not.toContain('```ts\n')
  await expect(fresh).toMatchFileSnapshot(join(REPO, page))
})

const links = pages.flatMap((page) =>
  [...read(page).matchAll(/\]\((?!http)([^)#]*)(?:#([^)]+))?\)/g)].map(([, path, anchor]) => ({
    page,
    path: path ? join(dirname(page), path) : page,
    anchor,
  })),
)

const anchorsOf = (page) =>
  [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  )

test('every link in the docs leads to a file, and to a heading if it names one', () => {
  const broken = links.filter(
    ({ path, anchor }) => !fs.existsSync(join(REPO, path)) || (anchor && !anchorsOf(path).includes(anchor)),
  )

  expect(links.length).toBeGreaterThan(5)
  expect(broken).toEqual([])
})

test('the README lists every page', () => {
  const listed = links.filter(({ page }) => page === 'README.md').map(({ path }) => path)

  expect(pages.filter((page) => !listed.includes(page))).toEqual(['README.md'])
})
