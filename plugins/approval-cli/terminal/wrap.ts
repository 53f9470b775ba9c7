import stringWidth from 'string-width'
import { printable } from '../../../core/index.js'

// The selector makes the character before it an emoji, which is one column wider.
const widths = new Map([['\ufe0f', 1]])

/** Never less than a terminal takes, so that nothing is cut off. */
function widthOfCharacter(character: string): number {
  if (character < '\x7f') return 1
  let width = widths.get(character)
  if (width === undefined) widths.set(character, (width = stringWidth(character)))
  return width
}

export const widthOf = (text: string): number =>
  /^[ -~]*$/.test(text) ? text.length : [...text].reduce((sum, each) => sum + widthOfCharacter(each), 0)

/** Text that can't move the cursor. */
export const safe = (text: string): string =>
  printable(text.toWellFormed()).replaceAll('\t', '    ').replaceAll('\n', '\\n')

/** As many characters from the start as fit. */
function fitting(characters: Iterable<string>, columns: number): string[] {
  const kept: string[] = []
  for (const character of characters) {
    if ((columns -= widthOfCharacter(character)) < 0) break
    kept.push(character)
  }
  return kept
}

/** Fits a text, with a mark where it is cut. `tail` columns of its end are kept. */
export function shortened(text: string, columns: number, tail = 0): string {
  if (widthOf(text) <= columns) return text
  if (columns < 1) return ''
  const end =
    tail > 0
      ? fitting([...text].toReversed(), tail)
          .toReversed()
          .join('')
      : ''
  return `${fitting(text, columns - 1 - widthOf(end)).join('')}…${end}`
}

/** A name in exactly so many columns. Long names tend to differ at their ends, so the middle goes. */
export function nameCell(name: string, columns: number): string {
  const short = shortened(safe(name), columns, Math.floor((columns - 1) / 2))
  return short + ' '.repeat(columns - widthOf(short))
}

/** One line as rows that are safe to print. It breaks after a space where it can, and drops nothing. */
export function wrap(line: string, columns: number): string[] {
  const text = safe(line)
  const rows: string[] = []
  let [start, index, used, afterSpace, sinceSpace] = [0, 0, 0, 0, 0]
  for (const character of text) {
    const width = widthOfCharacter(character)
    while (used + width > columns && index > start) {
      const atSpace = afterSpace > start
      rows.push(text.slice(start, atSpace ? afterSpace : index))
      ;[start, used] = atSpace ? [afterSpace, sinceSpace] : [index, 0]
    }
    index += character.length
    used += width
    sinceSpace += width
    if (character === ' ') [afterSpace, sinceSpace] = [index, 0]
  }
  return [...rows, text.slice(start)]
}

/** The start of a text as one safe line, for a cell that cuts it further. */
export const oneLine = (text: string): string => printable(text.slice(0, 300).toWellFormed()).replace(/\s+/g, ' ')
