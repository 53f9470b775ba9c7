import { labelled, span, textRows, type Row } from './spans.js'

const MARKS: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'quiet', '\\': 'quiet' }

/** The lines of a unified diff, each with its style. Inside a hunk, `--- x` is a removed line and not a file's name. */
export function styledLines(diff: string, isInHunk = false): [line: string, style?: string][] {
  return diff.split('\n').map((line) => {
    if (line.startsWith('@@')) isInHunk = true
    else if (line.startsWith('diff ')) isInHunk = false
    if (isInHunk) return [line, MARKS[line.charAt(0)]]
    return [line, line.startsWith('diff ') ? 'strong' : /^(---|\+\+\+|index) /.test(line) ? 'quiet' : undefined]
  })
}

/** `┆` goes on with a line that did not fit, so that its rest can't pass for a line of its own. */
export const diffRows = (diff: string, columns: number, isInHunk = false): Row[] =>
  styledLines(diff.replace(/\n$/, ''), isInHunk).flatMap(([line, style]) =>
    labelled(textRows(line, columns - 1, style), [], [span('┆', 'quiet')]),
  )
