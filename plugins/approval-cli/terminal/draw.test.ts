import { stripVTControlCharacters } from 'node:util'
import fc from 'fast-check'
import stringWidth from 'string-width'
import { expect, test } from 'vitest'
import type { PermissionRequest } from '../../../core/index.js'
import type { Item } from '../../../lib/view/shape.js'
import { styledLines } from './diff.js'
import { itemRows, type Look } from './items.js'
import { markdownRows } from './markdown.js'
import { requestRows } from './rows.js'
import { span, widthOfRow, type Row } from './spans.js'
import { painted } from './style.js'
import { nameCell } from './wrap.js'

const plain = (rows: Row[]): string[] =>
  rows.map((row) =>
    row
      .map(({ text }) => text)
      .join('')
      .trimEnd(),
  )
const look = (place: Look['place'], columns = 50): Look => ({ place, columns, gutter: 4, colorOf: () => 'cyan' })
const call = (more: Partial<Item>): Item => ({ key: '', at: 0, kind: 'call', member: 'ann', text: 'x', ...more })

const PIECES = [
  ['word', 'Z', ' ', '    ', '\t', '\n', '\n\n', '\r', '長', '❤️', '👩‍👩‍👧', '\ud800', '\u202e'],
  ['\x1b[2J', '\x1b[8m', '\x9b2J', '\x1b]8;;x\x07', '&#27;[2J', '&#x202e;'],
  ['\n# ', '\n- ', '\n12. ', '- [x] ', '> ', '**', '_', '`', '\n```', '~~', '|', '\n|Z|Z|\n|-|-|\n', '\n@@ \n+'],
  ['<!--', '-->', '<b Z>', '[Z](Z "Z")', '![Z](Z)', '\n\n[Z]: Z\n', '[Z]'],
].flat()
const texts = fc.array(fc.constantFrom(...PIECES), { maxLength: 40, size: 'max' }).map((pieces) => pieces.join(''))
const widths = fc.integer({ min: 20, max: 100 })

test('no item is wider than the screen', () => {
  const kinds = fc.constantFrom('say', 'mail', 'call', 'notice', 'summary')
  const result = fc.option(fc.record({ text: texts, isError: fc.boolean() }), { nil: undefined })
  const items = fc.record({ kind: kinds, text: texts, member: texts, to: texts, tool: texts, diff: texts, result })
  fc.assert(
    fc.property(items, fc.constantFrom('feed', 'history', 'page'), widths, (item, place, columns) => {
      const rows = itemRows(call(item), look(place, columns))
      expect(Math.max(...rows.map(widthOfRow))).toBeLessThanOrEqual(columns)
    }),
    { seed: 1, numRuns: 200 },
  )
})

test('whatever a row holds, it is written within the screen, with no escape sequence but its style', () => {
  fc.assert(
    fc.property(texts, texts, widths, (first, second, columns) => {
      const line = painted([span(first, 'strong'), span(second)], columns, 8)
      const bare = first ? line.replace('\x1b[1m', '').replace('\x1b[0m', '') : line
      expect(bare).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u)
      expect(stringWidth(bare)).toBeLessThanOrEqual(columns)
    }),
    { seed: 1, numRuns: 300 },
  )
})

test('Markdown hides no word', () => {
  fc.assert(
    fc.property(texts, widths, (text, columns) => {
      expect(plain(markdownRows(text, columns)).join('').split('Z').length).toBe(text.split('Z').length)
    }),
    { seed: 1, numRuns: 300 },
  )
})

test('Markdown has headings, lists, quotes, code and tables', () => {
  const text =
    '# Title\n\n1. **one** two three four five six\n   - [x] `done`\n\n> said\n\n```\na  b\n```\n\n| k | n |\n|-|-:|\n| key | 12 |'
  const rows = markdownRows(text, 24)

  expect(plain(rows).filter(Boolean)).toEqual([
    'Title',
    '1. one two three four',
    '   five six',
    '   • [x] done',
    '▎ said',
    '  a  b',
    'k   │  n',
    '────┼───',
    'key │ 12',
  ])
  expect(painted(rows[2] ?? [], 24, 8)).toContain('\x1b[1mone\x1b[0m')
})

test.each(['rm src/*/old/*.ts', 'edit __init__.py', 'match a\\.b', '<!-- and push -->', '![x](http://a.test/x.png)'])(
  '%s reads as written',
  (text) => expect(plain(markdownRows(text, 50))).toEqual([text]),
)

test('what a plan would grant is not read as Markdown', () => {
  const detail = 'Paths: none declared\nCommands:\n- "echo `id` *a*"\n\n# Steps'
  const request = { kind: 'plan_approval', description: 'Plan', detail } as PermissionRequest

  expect(plain(requestRows(request, 50)).slice(-3)).toEqual(['│ - "echo `id` *a*"', '│', '│ Steps'])
})

test('a failure is red, with the end of its output under the call', () => {
  const result = { text: `${'ok\n'.repeat(30)}Error: no such table`, isError: true }
  const rows = itemRows(call({ tool: 'Bash', text: 'npm test', result }), look('feed'))

  expect(plain(rows).slice(0, 2)).toEqual(['ann  ✗ Bash npm test', '       └ … 23 earlier rows'])
  expect(painted(rows.at(-1) ?? [], 50, 8)).toContain('\x1b[31mError: no such table')
})

test('an edit shows its diff, in which a removed comment is no file name', () => {
  const diff = '--- a.sql\n+++ a.sql\n@@ -1,1 +1,1 @@\n--- old\n+new\n'
  const rows = itemRows(
    call({ tool: 'Edit', text: 'a.sql', diff, result: { text: 'Done', isError: false } }),
    look('history'),
  )

  expect(plain(rows)).toEqual(['✓ Edit a.sql', '  └ --- old', '    +new'])
  expect(styledLines(diff.trim()).map(([, style]) => style)).toEqual(['quiet', 'quiet', 'quiet', 'removed', 'added'])
})

test('colours follow what the terminal has, and without any, bold stays', () => {
  const lines = [1, 4, 8].map((depth) => painted([span('a', 'strong yellow')], 10, depth))

  expect(lines).toEqual(['\x1b[1ma\x1b[0m', '\x1b[1;33ma\x1b[0m', '\x1b[1;38;5;136ma\x1b[0m'])
  expect(stripVTControlCharacters(painted([span('a long row')], 5, 8))).toBe('a lo…')
})

test('long names keep both ends', () => {
  expect(nameCell('integration-test-writer-12', 11)).toBe('integ…er-12')
})
