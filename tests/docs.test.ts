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

test('every link in the docs leads somewhere', () => {
  const links = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!http|#)([^)#]+)/g)].map(([, path]) => join(dirname(page), path)),
  )

  expect(links.length).toBeGreaterThan(5)
  expect(links.filter((path) => !fs.existsSync(join(REPO, path)))).toEqual([])
})
