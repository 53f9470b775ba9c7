import type { Edit } from './edit-input.js'
import { nearest, type Span } from './nearest.js'
import { lineNumbers, placesOf } from './places.js'

export const READ_AGAIN = 'Read the file, and copy the text exactly.'

const MAX_LINES = 20
const MAX_LINE_CHARS = 300
// A shorter text, such as `}` or `true`, may be there by chance.
const MIN_TELLING_CHARS = 8

/** What a member needs to mend an edit whose `old_string` is not in `text`. All three have LF line ends. */
export function explainMiss(text: string, { old_string, new_string }: Edit): string {
  const near = nearest(old_string, text)
  const [made, again] = new_string.trim().length < MIN_TELLING_CHARS ? [] : placesOf(new_string, text, 2)
  const notes: string[] = []
  if (made !== undefined && again === undefined)
    notes.push(`new_string is already at line ${lineNumbers(text, [made])[0]}, so this edit may have been made before.`)
  if (!near) return [...notes, READ_AGAIN].join(' ')
  notes.push(
    near.onlySpaceDiffers
      ? 'Only white space (tabs, spaces or line breaks) differs from these lines'
      : 'The nearest lines',
  )
  return `${notes.join(' ')}, each after its number and a tab:\n${numbered(text, focus(text, near, old_string))}`
}

/** Of a span that is too long to show, the part from just before its first difference. */
function focus(text: string, { start, end }: Span, wanted: string): Span {
  const opening = wanted.trim()
  if (opening.split('\n', MAX_LINES).length <= MAX_LINES - 2) return { start, end }
  // The span is only roughly placed, so it is lined up by its first characters.
  const from = Math.max(0, start - MAX_LINE_CHARS)
  const found = text.slice(from, start + MAX_LINE_CHARS).indexOf(opening.slice(0, 40))
  if (found < 0) return { start, end }
  let same = 0
  while (same < opening.length && text[from + found + same] === opening[same]) same++
  return { start: from + found + same, end: Math.max(end, from + found + same) }
}

/** The lines of a span, and one on each side. */
function numbered(text: string, { start, end }: Span): string {
  const startOfLine = (place: number): number => (place > 0 ? text.lastIndexOf('\n', place - 1) + 1 : 0)
  const endOfLine = (place: number): number => text.indexOf('\n', place) + 1 || text.length
  const [from, to] = [startOfLine(startOfLine(start) - 1), endOfLine(endOfLine(end))]
  const [first = 1] = lineNumbers(text, [from])
  const lines = text
    .slice(from, to)
    .replace(/\n$/, '')
    .split('\n', MAX_LINES + 1)
  let at = from
  const shown = lines.slice(0, MAX_LINES).map((line, index) => {
    const column = start - at
    at += line.length + 1
    return `${first + index}\t${clip(line, column).replace(/^\ufeff/, '')}`
  })
  return [...shown, ...(lines.length > MAX_LINES ? [`[Read on with offset ${first + MAX_LINES}.]`] : [])].join('\n')
}

/** A long line around a column. No word is cut, since half of a key would not be recognised and hidden. */
function clip(line: string, column: number): string {
  if (line.length <= MAX_LINE_CHARS) return line
  const from = column < 0 ? 0 : Math.max(0, Math.min(column - MAX_LINE_CHARS / 3, line.length - MAX_LINE_CHARS))
  let part = line.slice(from, from + MAX_LINE_CHARS)
  if (from > 0) part = part.replace(/^[^\s"'`,;()]*/, '…')
  if (from + MAX_LINE_CHARS < line.length) part = part.replace(/[^\s"'`,;()]*$/, '…')
  return part
}
