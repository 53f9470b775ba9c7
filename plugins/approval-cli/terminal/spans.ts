import { safe, shortened, widthOf, wrap } from './wrap.js'

export interface Span {
  text: string
  /** Names from `style.ts`, or a member's colour, with spaces between. */
  style?: string
}

/** One row of the screen. */
export type Row = Span[]

export const span = (text: string, style?: string): Span => ({ text, style })
export const widthOfRow = (row: Row): number => row.reduce((sum, { text }) => sum + widthOf(text), 0)

/** Styled text, which may have line breaks, as rows that fit. Nothing is dropped. */
export function wrapSpans(spans: Span[], columns: number): Row[] {
  let line: Row = []
  const lines = [line]
  for (const { text, style } of spans) {
    for (const [index, part] of text.split(/\r?\n/).entries()) {
      if (index > 0) lines.push((line = []))
      if (part) line.push(span(safe(part), style))
    }
  }
  return lines.flatMap((each) => wrapLine(each, columns))
}

function wrapLine(line: Row, columns: number): Row[] {
  let [index, offset] = [0, 0]
  return wrap(line.map(({ text }) => text).join(''), columns).map(({ length }) => {
    const row: Row = []
    for (let left = length, from = line[index]; left > 0 && from; from = line[index]) {
      const text = from.text.slice(offset, offset + left)
      row.push(span(text, from.style))
      left -= text.length
      offset += text.length
      if (offset === from.text.length) [index, offset] = [index + 1, 0]
    }
    return row
  })
}

export const textRows = (text: string, columns: number, style?: string): Row[] =>
  wrapSpans([span(text, style)], columns)

/** Puts a label before the first row, and another before the rest. By default that is as many spaces. */
export const labelled = (rows: Row[], first: Row, rest: Row = [span(' '.repeat(widthOfRow(first)))]): Row[] =>
  rows.map((row, index) => [...(index === 0 ? first : rest), ...row])

/** The row as safe text, cut where it is too wide. */
export function fitted(row: Row, columns: number): Row {
  return row.map(({ text, style }) => {
    const whole = safe(text)
    const kept = shortened(whole, columns)
    columns = kept === whole ? columns - widthOf(kept) : 0
    return span(kept, style)
  })
}

/** A row with one part at each end. The left one gives way. */
export function spread(left: Row, right: Row, columns: number, filler = span(' ')): Row {
  const room = columns - widthOfRow(right)
  const kept = fitted(left, room - 1)
  return [...kept, span(filler.text.repeat(Math.max(0, room - widthOfRow(kept))), filler.style), ...right]
}
