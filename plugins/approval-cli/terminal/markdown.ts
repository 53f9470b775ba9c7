import type { MarkedToken, Token, Tokens } from 'marked'
import { tokensOf } from '../../../lib/markdown-tokens.js'
import { diffRows } from './diff.js'
import { labelled, span, textRows, widthOfRow, wrapSpans, type Row, type Span } from './spans.js'
import { safe } from './wrap.js'

/** The host's members wait while a text is read. */
const MAX_MS = 250
/** With less room than this, nesting or a table's column can't be read. */
const MIN_COLUMNS = 8
const SYNTAX = /[\s#*_`~>|:+=[\]()<\\-]/g

/** A model's Markdown. Nothing is hidden: HTML, comments and addresses show, and a text that would lose a word stays as written. */
export function markdownRows(text: string, columns: number): Row[] {
  const tokens = tokensOf(text, MAX_MS)
  const rows = tokens && blocks(tokens, columns)
  return rows && showsAll(rows, text) ? rows : textRows(text, columns)
}

/** The lexer drops some things, such as a cell with no heading, or a link's second definition. */
function showsAll(rows: Row[], source: string): boolean {
  const owed = new Map<string, number>()
  function count(text: string, step: number): void {
    for (const character of text.replace(SYNTAX, '')) owed.set(character, (owed.get(character) ?? 0) + step)
  }
  for (const line of source.split(/\r?\n/)) count(safe(line), 1)
  for (const row of rows) for (const { text } of row) count(text, -1)
  return [...owed.values()].every((left) => left <= 0)
}

/** Blocks have a blank row between them, but for those of a tight list's item. */
function blocks(tokens: Token[], columns: number, isTight = false): Row[] {
  const drawn = tokens.filter(({ type }) => type !== 'space' && type !== 'checkbox')
  return drawn.flatMap((token, index) => [
    ...(index > 0 && !isTight ? [[]] : []),
    ...block(token as MarkedToken, columns),
  ])
}

function block(token: MarkedToken, columns: number): Row[] {
  const asWritten = (): Row[] => textRows(token.raw.trimEnd(), columns)
  if (columns < MIN_COLUMNS) return asWritten()
  switch (token.type) {
    case 'heading':
      return wrapSpans(inline(token.tokens, token.depth > 2 ? 'strong' : 'strong underline'), columns)
    case 'paragraph':
    case 'text':
      return token.tokens ? wrapSpans(inline(token.tokens), columns) : asWritten()
    case 'code': {
      const { lang, text } = token
      const rows = lang === 'diff' ? diffRows(text, columns - 2, true) : textRows(text, columns - 2, 'code')
      return labelled([...(lang ? textRows(lang, columns - 2, 'quiet') : []), ...rows], [span('  ')])
    }
    case 'blockquote':
      return labelled(blocks(token.tokens, columns - 2), [span('▎ ', 'quiet')], [span('▎ ', 'quiet')])
    case 'list':
      return token.items.flatMap((item) => listItem(item, columns))
    case 'table':
      return table(token, columns)
    case 'hr':
      return [[span('┄'.repeat(Math.min(columns, 40)), 'quiet')]]
    default:
      return asWritten()
  }
}

function listItem({ raw, tokens, task, checked, loose }: Tokens.ListItem, columns: number): Row[] {
  const mark = `${/^\s*(\d+[.)])/.exec(raw)?.[1] ?? '•'} ${task ? `[${checked ? 'x' : ' '}] ` : ''}`
  if (columns - mark.length < 2) return textRows(raw.trimEnd(), columns)
  const rows = blocks(tokens, columns - mark.length, !loose)
  return labelled(rows.length > 0 ? rows : [[]], [span(mark)])
}

/** The marks in a glob, a product or `__init__.py` are not emphasis, and without them it would mean something else. */
const isCode = (before: string, marked: string, after: string): boolean =>
  /[\w/.=-]$/.test(before) || /^(\*+[/.]|__\w+__$)/.test(marked) || /^(\/|\.?\w)/.test(after)

function inline(tokens: Token[], style = ''): Span[] {
  return (tokens as MarkedToken[]).flatMap((token, index): Span[] => {
    switch (token.type) {
      case 'strong':
      case 'em':
        if (isCode(tokens[index - 1]?.raw ?? '', token.raw, tokens[index + 1]?.raw ?? ''))
          return [span(token.raw, style)]
        return inline(token.tokens, `${style} ${token.type === 'em' ? 'italic' : 'strong'}`)
      case 'codespan':
        return [span(token.text, `${style} code`)]
      case 'br':
        return [span('\n')]
      case 'checkbox':
        return []
      case 'link': {
        const label = `[${token.text}]`
        if (!token.raw.startsWith(`${label}(`)) return [span(token.raw, style)]
        return [...inline(token.tokens, `${style} underline`), span(` ${token.raw.slice(label.length)}`, 'quiet')]
      }
      default:
        return [span(token.raw, style)]
    }
  })
}

/** The widest columns give way and wrap. If there are too many for that, each row is a list. */
function table({ header, rows, align }: Tokens.Table, columns: number): Row[] {
  const heads = header.map(({ tokens }) => inline(tokens, 'strong'))
  const body = rows.map((cells) => cells.map(({ tokens }) => inline(tokens)))
  const wanted = heads.map((_, at) =>
    [heads, ...body]
      .flatMap((cells) => wrapSpans(cells[at] ?? [], columns))
      .reduce((most, row) => Math.max(most, widthOfRow(row)), 1),
  )
  const totalAt = (cap: number): number => wanted.reduce((sum, width) => sum + Math.min(width, cap) + 3, -3)
  let cap = columns
  while (cap >= MIN_COLUMNS && totalAt(cap) > columns) cap--
  if (cap < MIN_COLUMNS) {
    return (body.length > 0 ? body : [[]]).flatMap((cells, index) => [
      ...(index > 0 ? [[]] : []),
      ...heads.flatMap((head, at) => wrapSpans([...head, span(': '), ...(cells[at] ?? [])], columns)),
    ])
  }
  const widths = wanted.map((width) => Math.min(width, cap))
  function draw(cells: Span[][]): Row[] {
    const wrapped = widths.map((width, at) => wrapSpans(cells[at] ?? [], width))
    return Array.from({ length: Math.max(...wrapped.map(({ length }) => length)) }, (_, line) =>
      widths.flatMap((width, at) => {
        const cell = wrapped[at]?.[line] ?? []
        const gap = span(' '.repeat(Math.max(0, width - widthOfRow(cell))))
        return [span(at > 0 ? ' │ ' : '', 'quiet'), ...(align[at] === 'right' ? [gap, ...cell] : [...cell, gap])]
      }),
    )
  }
  return [...draw(heads), [span(widths.map((width) => '─'.repeat(width)).join('─┼─'), 'quiet')], ...body.flatMap(draw)]
}
