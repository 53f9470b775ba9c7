// How matches are printed.
import { modeOf, type GrepInput } from './input.js'
import type { Found } from './find.js'

const MAX_MATCHES = 200
const MAX_ROWS = 2000
const MAX_LINE_CHARS = 300

interface Row {
  text: string
  isContext?: boolean
  /** It does not follow on from the row before, and context is shown. */
  isApart?: boolean
}

/** One file's part of the output, as ripgrep prints it. */
export function* rowsOf(name: string, { lines, hits, count }: Found, input: GrepInput): Generator<Row> {
  const mode = modeOf(input)
  if (mode !== 'content') return yield { text: mode === 'count' ? `${name}:${count}` : name }
  const { '-C': around = 0, '-A': after = around, '-B': before = around } = input
  let last = -Infinity

  function row(index: number, mark: ':' | '-', text = lines[index] ?? ''): Row {
    const isApart = before + after > 0 && index > last + 1
    last = index
    const number = input['-n'] === false ? '' : `${index + 1}${mark}`
    return { text: `${name}${mark}${number}${text.slice(0, MAX_LINE_CHARS)}`, isContext: mark === '-', isApart }
  }

  for (const [n, [index, text]] of hits.entries()) {
    for (let at = Math.max(0, last + 1, index - before); at < index; at++) yield row(at, '-')
    yield row(index, ':', text)
    const end = Math.min(index + after + 1, hits[n + 1]?.[0] ?? lines.length)
    for (let at = index + 1; at < end; at++) yield row(at, '-')
  }
}

interface Page {
  /** The most rows that it will look at. */
  needs: number
  /** False once the page is full, and this row is left over. */
  add(row: Row): boolean
  isEmpty(): boolean
  text(): string
}

/** The rows that `offset` and `head_limit` select. */
export function createPage(input: GrepInput): Page {
  const { offset = 0, head_limit: limit } = input
  const maxRows = Math.min(limit || MAX_ROWS, MAX_ROWS)
  const maxMatches = limit === undefined ? MAX_MATCHES : maxRows
  const printed: string[] = []
  let seen = 0
  let matches = 0

  function stop(note: string): false {
    printed.push(`[${note}]`)
    return false
  }

  return {
    needs: offset + maxMatches + 1,
    add({ text, isContext, isApart }) {
      if (++seen <= offset) return true
      if (seen > offset + maxRows) return stop(`There is more. Go on with offset: ${offset + maxRows}.`)
      if (!isContext && ++matches > maxMatches)
        return stop(
          `More than ${maxMatches} ${modeOf(input) === 'content' ? 'lines' : 'files'} match. Narrow the search.`,
        )
      if (isApart && printed.length > 0) printed.push('--')
      printed.push(text)
      return true
    },
    isEmpty: () => seen === 0,
    text: () =>
      printed.join('\n') ||
      (seen > 0 ? `Nothing is at offset ${offset}: the output ends after ${seen}.` : 'No line matches.'),
  }
}
