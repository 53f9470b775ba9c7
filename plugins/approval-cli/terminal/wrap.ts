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

export const widthOf = (text: string): number => [...text].reduce((sum, each) => sum + widthOfCharacter(each), 0)

/** One line as rows that are safe to print. It breaks after a space where it can, and drops nothing. */
export function wrap(line: string, columns: number): string[] {
  const text = printable(line).replaceAll('\t', '    ')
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
