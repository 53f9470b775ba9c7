import { createTwoFilesPatch } from 'diff'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { filesOf } from './page/diff-files.js'
import { drawMarkdown } from './page/markdown.js'
import { tokensOf } from '../../lib/markdown-tokens.js'

test.each(['- ', '> ', '1. > '])('Markdown that nests %j thousands deep is left as text', (mark) => {
  expect(tokensOf(`${mark.repeat(3)}x`)).toHaveLength(1)
  expect(tokensOf(`${mark.repeat(5000)}x`)).toBeUndefined()
})

test('Markdown that would grow a thousandfold is left as text', () => {
  const table = (size) => `${'|a'.repeat(size)}\n${'|-'.repeat(size)}\n${'a\n'.repeat(size)}`
  const links = (size) => `[a]: http://${'a'.repeat(size)}\n\n${'[a] '.repeat(size)}`
  for (const grown of [table, links]) {
    expect(tokensOf(grown(20), Infinity)).toBeDefined()
    expect(tokensOf(grown(2000), Infinity)).toBeUndefined()
  }
})

const textOf = (node) =>
  node?.props ? textOf(node.props.children) : Array.isArray(node) ? node.map(textOf).join('') : node || ''

test('no word of a Markdown text is hidden', () => {
  const marks = [
    '\n',
    '\n\n',
    ' ',
    '    ',
    '# ',
    '- ',
    '1. ',
    '- [x] ',
    '> ',
    '```',
    '`',
    '*',
    '~~',
    '|',
    '\n|-|\n',
    '\n===\n',
    '\\',
  ]
  const forms = [
    'W',
    'W',
    '[W](http://W "W")',
    '![W](W)',
    '[W](W)',
    '[a]: http://W "W"',
    '[W][a]',
    '<!-- W -->',
    '<i W>',
    '<',
    '[',
    ']',
  ]
  const property = fc.property(
    fc.array(fc.constantFrom(...marks, ...forms), { maxLength: 14, size: 'max' }),
    (parts) => {
      let count = 0
      const text = parts.join('').replaceAll('W', () => `w${count++}w`)
      const drawn = textOf(drawMarkdown(text))
      expect(text.match(/w\d+w/g)?.filter((word) => !drawn.includes(word)) ?? []).toEqual([])
    },
  )
  fc.assert(property, { seed: 1, numRuns: 1000 })
})

test('a diff is split by file, whatever its lines look like', () => {
  const line = fc.constantFrom('a', '', '-- a/x', '++ b/x', '@@ -1 +1 @@', 'diff --git a/x b/x')
  const text = fc.array(line, { maxLength: 8 }).map((lines) => lines.map((one) => `${one}\n`).join(''))
  const edits = fc.array(
    fc.tuple(text, text).filter(([before, after]) => before !== after),
    { minLength: 1, maxLength: 3 },
  )
  const property = fc.property(edits, (pairs) => {
    const patches = pairs.map(([before, after], n) =>
      createTwoFilesPatch(`a/${n}`, `b/${n}`, before, after, undefined, undefined, { context: 9 }).replace(/^=+\n/, ''),
    )
    const without = (runs, left) =>
      runs
        .flatMap(({ kind, text: lines }) => (kind === left || kind === 'note' ? [] : lines.replace(/^./gm, '')))
        .join('')
    const read = filesOf(patches.join('')).map(({ name, runs }) => [
      name,
      without(runs, 'added'),
      without(runs, 'removed'),
    ])
    expect(read).toEqual(pairs.map((pair, n) => [String(n), ...pair]))
  })
  fc.assert(property, { seed: 1 })
})

test('a request to edit is one file, also where its lines look like the head of another', () => {
  const files = filesOf('--- a.sql\n@@ line 1 @@\n--- old\n+++ new')
  expect(files).toMatchObject([{ name: 'a.sql', added: 1, removed: 1 }])
})

test("git's renames, modes and binary files are named, and a cut diff keeps what it has", () => {
  const files = filesOf(`diff --git a/old name b/new name
similarity index 100%
rename from old name
rename to new name
diff --git a/logo.png b/logo.png
new file mode 100755
index 0000000..1111111
Binary files /dev/null and b/logo.png differ
diff --git "a/caf\\303\\251" "b/caf\\303\\251"
--- "a/caf\\303\\251"
+++ "b/caf\\303\\251"
@@ -1,9 +1,9 @@
-a
+b`)
  expect(files.map(({ name, added }) => [name, added])).toEqual([
    ['old name → new name', 0],
    ['logo.png', 0],
    ['café', 1],
  ])
  expect(files[1].runs[0].text).toMatch(/100755\nBinary files/)
})
