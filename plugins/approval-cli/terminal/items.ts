import type { Item } from '../../../lib/view/shape.js'
import { diffRows } from './diff.js'
import { markdownRows } from './markdown.js'
import { fitted, labelled, span, textRows, wrapSpans, type Row, type Span } from './spans.js'
import { nameCell } from './wrap.js'

/** How items are drawn. The feed names each item's member in a gutter. A history is of one member, and a page is cut nowhere. */
export interface Look {
  place: 'feed' | 'history' | 'page'
  columns: number
  gutter: number
  colorOf(member: string): string | undefined
}

/** The most rows for each part of a call. */
const LIMITS = {
  feed: { call: 3, diff: 10, result: 0, error: 8 },
  history: { call: Infinity, diff: Infinity, result: 8, error: 200 },
  page: { call: Infinity, diff: Infinity, result: Infinity, error: Infinity },
}

const known = new WeakMap<Item, { shape: string; rows: Row[] }>()

/** A member's words never start a row, so they can't pose as ours. */
export function itemRows(item: Item, look: Look): Row[] {
  const shape = `${look.place} ${look.columns} ${look.gutter}`
  const found = known.get(item)
  if (found?.shape === shape) return found.rows
  const rows = draw(item, look)
  known.set(item, { shape, rows })
  return rows
}

function draw(item: Item, look: Look): Row[] {
  const { place, columns, gutter, colorOf } = look
  const { member, kind } = item
  if (place === 'page') return labelled(body(item, look, columns - 1), [span(' ')])
  if (place === 'history') {
    if (kind === 'call') return body(item, look, columns)
    return [[], ...labelled(body(item, look, columns - 2), [span(kind === 'mail' ? '› ' : '● ', 'strong')]), []]
  }
  if (member === undefined) return labelled(body(item, look, columns - 2), [span('* ', 'quiet')], [span('│ ', 'quiet')])
  const name = span(`${nameCell(member, gutter)} `, `strong ${colorOf(member) ?? ''}`)
  return labelled(body(item, look, columns - gutter - 1), [name])
}

function body(item: Item, { place }: Look, columns: number): Row[] {
  const { kind, text, tone, member = 'the host', to, diff } = item
  if (kind === 'call') return callRows(item, place, columns)
  if (kind === 'notice')
    return [...(text || !diff ? textRows(text, columns, tone) : []), ...(diff ? diffRows(diff, columns) : [])]
  if (kind === 'say') return markdownRows(text, columns)
  if (kind === 'mail' && place === 'feed') {
    const [first = [], ...rest] = markdownRows(text, columns)
    const joined = wrapSpans([span(`→ ${to}: `, 'strong'), ...first], columns)
    return joined.length === 1 ? [...joined, ...rest] : [...textRows(`→ ${to}:`, columns, 'strong'), first, ...rest]
  }
  const title = kind === 'mail' ? `From ${member} to ${to}` : 'Summary of what came before'
  return [...textRows(title, columns, 'strong'), ...markdownRows(text, columns)]
}

function callRows({ tool = '', text, diff, result }: Item, place: Look['place'], columns: number): Row[] {
  const limit = LIMITS[place]
  const failed = result?.isError
  const sign: Span = failed ? span('✗ ', 'failure') : result ? span('✓ ', 'good') : span('◌ ', 'quiet')
  const name = span(tool && `${tool} `, failed ? 'strong failure' : 'strong')
  const call = wrapSpans([name, span(text, failed ? 'failure' : place === 'feed' ? 'quiet' : undefined)], columns - 2)
  const output = result?.text.trimEnd()
  let under: Row[] = []
  if (failed) under = last(textRows(output || 'It failed, and gave no reason.', columns - 4, 'failure'), limit.error)
  else if (diff) under = first(place === 'page' ? diffRows(diff, columns - 4) : editRows(diff, columns - 4), limit.diff)
  else if (output && limit.result > 0) under = first(textRows(output, columns - 4, 'quiet'), limit.result)
  const rows = [...labelled(first(call, limit.call), [sign]), ...labelled(under, [span('  └ ', 'quiet')])]
  return rows.map((row) => fitted(row, columns))
}

/** The call names the file, and does not know its line numbers, so only the hunks' lines are shown. */
const editRows = (diff: string, columns: number): Row[] =>
  diff
    .split(/^@@.*\n/m)
    .slice(1)
    .flatMap((hunk, index) => [...(index > 0 ? [[span('⋮', 'quiet')]] : []), ...diffRows(hunk, columns, true)])

const first = (rows: Row[], most: number): Row[] =>
  rows.length > most + 1 ? [...rows.slice(0, most), [span(`… ${rows.length - most} more rows`, 'quiet')]] : rows

/** A program's error is the last thing that it prints. */
const last = (rows: Row[], most: number): Row[] =>
  rows.length > most + 1 ? [[span(`… ${rows.length - most} earlier rows`, 'quiet')], ...rows.slice(-most)] : rows
