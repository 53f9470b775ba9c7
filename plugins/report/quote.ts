import { printable } from '../../core/index.js'
import { oneLine } from '../../lib/table/index.js'

// Others' text goes into Markdown as it was written. Where a character of it could act, it is set as code,
// in which a forge finds no HTML, link, image, mention or reference to an issue.

const ACTIVE = /[`<[\]\\@#|~$]|&\w+;|:\/\/|www\.|\bgh-\d/i
const EMPHASIS = /\*|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/u
const SIMPLE_CODE = /(?<![`\\$])`[^`]+`(?![`$])/g
const FENCE = /^\s*(`{3,}(?=[^`]*$)|~{3,})/

const longestRun = (text: string): number =>
  (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0)

export function code(text: string): string {
  const line = oneLine(text) || ' '
  const ticks = '`'.repeat(longestRun(line) + 1)
  const space = /^[` ]|[` ]$/.test(line) ? ' ' : ''
  return `${ticks}${space}${line}${space}${ticks}`
}

const outsideCode = (line: string): string => line.replace(SIMPLE_CODE, ' ')

/** For a place inside one of our lines. */
export function inline(text: string): string {
  const line = oneLine(text)
  const rest = outsideCode(line)
  return ACTIVE.test(rest) || EMPHASIS.test(rest) || /[“”]/.test(rest) ? code(text) : line
}

/** The same, marked as somebody's words. */
export const quoted = (text: string): string => `“${inline(text)}”`

/** A quotation, whole. Paragraphs, lists, emphasis and code keep their look. Headings and rules, which could pass for ours, don't. */
export function block(text: string): string {
  const lines = printable(text.replaceAll('\r\n', '\n')).trimEnd().split('\n')
  const shown: string[][] = []
  for (let start = 0; start < lines.length; start++) {
    const line = lines[start] ?? ''
    const fence = FENCE.exec(line)?.[1]
    let end = start + 1
    if (fence) {
      while (end < lines.length && !closes(fence, lines[end] ?? '')) end++
      const label = line.trim().slice(fence.length)
      // A label such as `mermaid` would have the forge draw the block.
      if (!/^[\w+-]*$/.test(label)) shown.push([code(line)])
      shown.push(fenced(lines.slice(start + 1, end)))
      start = end
    } else if (line.startsWith('|')) {
      while (lines[end]?.startsWith('|')) end++
      shown.push(fenced(lines.slice(start, end)))
      start = end - 1
    } else shown.push([prose(line)])
  }
  return shown
    .flat()
    .map((line) => (line ? `> ${line}` : '>'))
    .join('\n')
}

const closes = (fence: string, line: string): boolean => line.trim().startsWith(fence) && /^(`+|~+)$/.test(line.trim())

function fenced(lines: string[]): string[] {
  const ticks = '`'.repeat(Math.max(3, longestRun(lines.join('\n')) + 1))
  return [`${ticks}text`, ...lines, ticks]
}

function prose(line: string): string {
  const [, marker = '', rest = ''] = /^(\s*(?:(?:[-*+]|\d{1,9}[.)])[ \t]+)*)(.*)$/s.exec(line) ?? []
  if (!line.trim()) return ''
  if (!/[\p{L}\p{N}]/u.test(rest)) return code(line)
  return ACTIVE.test(outsideCode(rest)) ? marker + code(rest) : line
}
