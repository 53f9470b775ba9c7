import fc from 'fast-check'
import { expect, test } from 'vitest'
import { block, code, inline } from './quote.js'

test('prose, lists and code keep their look', () => {
  const text = 'I added **two** flags to `cli.js`:\n\n- `--dry-run`, which uses dry_run\n1. and `a<b>`'
  expect(block(text)).toBe(text.replace(/^/gm, '> ').replace(/ $/gm, ''))
})

test.for([
  '## Spend',
  '---',
  '- 1. ---',
  '===',
  'Fixes #1',
  'fixes GH-1',
  'cc @ann',
  '![](x)',
  '<b>',
  'https://a.test',
  '&#64;a',
])('%s is set as code', (text) => expect(block(`Hello\r\n${text}`)).toBe(`> Hello\n> \`${text}\``))

test('a block of code ends inside the quotation, and is never drawn', () => {
  expect(block('~~~mermaid\n```\n@ann')).toBe('> ````text\n> ```\n> @ann\n> ````')
})

test('backticks, line breaks and escapes do not end a span', () => {
  expect(code('`a`` \n@b\x1b')).toBe('``` `a`` \\n@b\\x1b ```')
  expect(inline('__init__.py')).toBe('`__init__.py`')
})

test('every line stays in the quotation, and no word is lost', () => {
  const pieces = fc.constantFrom(
    '\n',
    '\r',
    '\r\n',
    '\u2028',
    ' ',
    '`',
    '```',
    '~~~',
    '|',
    '- ',
    '#',
    '\\',
    '\x1b',
    ' 日本.',
  )
  const holds = fc.property(fc.array(pieces, { maxLength: 30 }), (parts) => {
    const shown = block(parts.join(''))
    expect(shown).not.toMatch(/^(?!>)|\x1b/m)
    expect(shown.split('日本').length).toBe(parts.join('').split('日本').length)
  })
  fc.assert(holds, { seed: 1, numRuns: 500 })
})
