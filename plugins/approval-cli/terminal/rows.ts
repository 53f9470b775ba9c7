import type { PermissionRequest } from '../../../core/index.js'
import { answersSoFar } from '../../../lib/feed/so-far.js'
import type { FeedItem } from '../../../lib/feed/index.js'
import { widthOf, wrap } from './wrap.js'

const NAME_COLUMNS = 12

/** One row of the screen, safe to print. A member's words never start a row, so they can't pose as ours. */
export interface Row {
  label: string
  /** Whose colour the label has. */
  member?: string
  text: string
  tone?: 'quiet' | 'warning' | 'added' | 'removed' | 'strong'
}

/** Wrapping a 1 MiB text takes too long to repeat for each frame. */
function remembered<Of extends object>(rowsOf: (of: Of, columns: number) => Row[]): typeof rowsOf {
  const known = new WeakMap<Of, { columns: number; rows: Row[] }>()
  return (of, columns) => {
    const found = known.get(of)
    if (found?.columns === columns) return found.rows
    const rows = rowsOf(of, columns)
    known.set(of, { columns, rows })
    return rows
  }
}

export const itemRows = remembered(({ member, text, tone }: FeedItem, columns): Row[] => {
  const [short = ''] = wrap(member ?? '', Math.floor(columns / 3))
  const name = short ? short + ' '.repeat(Math.max(1, NAME_COLUMNS - widthOf(short))) : '* '
  const further = `${' '.repeat(widthOf(name) - 2)}│ `
  return text
    .trim()
    .split(/\r?\n/)
    .flatMap((line) => wrap(line, columns - widthOf(name)))
    .map((row, index) => (index === 0 ? { label: name, member, text: row, tone } : { label: further, text: row, tone }))
})

/** The last `height` rows, above the `skip` newest. It skips fewer if there are not enough. */
export function lastRows(
  items: FeedItem[],
  columns: number,
  height: number,
  skip: number,
): { rows: Row[]; skip: number } {
  let rows: Row[] = []
  for (const item of items.toReversed()) {
    if (rows.length >= height + skip) break
    rows = itemRows(item, columns).concat(rows)
  }
  const end = Math.max(Math.min(height, rows.length), rows.length - skip)
  return { rows: rows.slice(Math.max(0, end - height), end), skip: rows.length - end }
}

const DIFF_TONES: Record<string, Row['tone']> = { '+': 'added', '-': 'removed', '@': 'quiet' }

/** All of a request. `│` starts a line of it, and `┆` goes on with one that did not fit. */
export const requestRows = remembered(({ description, detail, kind }: PermissionRequest, columns): Row[] => {
  const quoted = (text: string, toneOf: (line: string, number: number) => Row['tone']): Row[] =>
    text
      .split('\n')
      .flatMap((line, number) =>
        wrap(line, columns - 2).map((row, index) => ({
          label: index === 0 ? '│ ' : '┆ ',
          text: row,
          tone: toneOf(line, number),
        })),
      )
  const isDiff = kind === 'permission' && detail?.startsWith('--- ')
  return quoted(description, () => 'strong').concat(
    detail
      ? quoted(detail, (line, number) => (isDiff ? DIFF_TONES[number === 0 ? '@' : line.charAt(0)] : undefined))
      : [],
  )
})

/** Why it is asked and what "always" would add, then the request. */
export const reviewRows = remembered((request: PermissionRequest, columns): Row[] => {
  const fact = (label: string, text: string): Row[] =>
    wrap(text.replaceAll('\n', '\\n'), columns - 13).map((row, index) => ({
      label: (index === 0 ? label : '').padEnd(13),
      text: row,
    }))
  return [
    ...(request.reason ? fact('Why asked', request.reason) : []),
    ...answersSoFar(request).flatMap(([label, text]) => fact(label, text)),
    ...(request.rules ?? []).flatMap((rule) => fact('Always adds', rule)),
    ...(request.similarRules ?? []).flatMap((rule) => fact('Similar adds', rule)),
  ].concat(requestRows(request, columns))
})
