import type { PermissionRequest } from '../../../core/index.js'
import { answersSoFar } from '../../../lib/feed/so-far.js'
import { styledLines } from './diff.js'
import { markdownRows } from './markdown.js'
import { labelled, span, textRows, type Row } from './spans.js'
import { safe } from './wrap.js'

const [STARTS, GOES_ON] = [[span('│ ', 'quiet')], [span('┆ ', 'quiet')]]

/** Wrapping a 1 MiB text takes too long to repeat for each frame. */
function remembered(rowsOf: (request: PermissionRequest, columns: number) => Row[]): typeof rowsOf {
  const known = new WeakMap<PermissionRequest, { columns: number; rows: Row[] }>()
  return (request, columns) => {
    const found = known.get(request)
    if (found?.columns === columns) return found.rows
    const rows = rowsOf(request, columns)
    known.set(request, { columns, rows })
    return rows
  }
}

/** All of a request. `│` starts a line of it, and `┆` goes on with one that did not fit. */
export const requestRows = remembered(({ description, detail, kind }, columns) => {
  const quoted = ([line, style]: [string, string?]): Row[] =>
    labelled(textRows(line, columns - 2, style), STARTS, GOES_ON)
  const linesOf = (text: string, style?: string): Row[] => text.split('\n').flatMap((line) => quoted([line, style]))
  const head = linesOf(description, 'strong')
  if (!detail) return head
  if (kind === 'plan_approval') {
    // What an approval grants comes before the first blank line, and is shown letter for letter.
    const [declared = ''] = detail.split('\n\n', 1)
    const plan = markdownRows(detail.slice(declared.length + 2), columns - 2)
    return head.concat(linesOf(declared), labelled([[], ...plan], STARTS, STARTS))
  }
  if (!detail.startsWith('--- ')) return head.concat(linesOf(detail))
  return head.concat(
    styledLines(detail, true).flatMap(([line, style], at) => quoted([line, at === 0 ? 'quiet' : style])),
  )
})

const MAX_RULE_ROWS = 6

/** Why it is asked, what "always" would add, and the request. */
export const reviewRows = remembered((request, columns) => {
  const fact = (label: string, text: string): Row[] =>
    labelled(textRows(safe(text), columns - 13), [span(label.padEnd(13), 'quiet')])
  const head = [
    ...(request.reason ? fact('Why asked', request.reason) : []),
    ...answersSoFar(request).flatMap(([label, text]) => fact(label, text)),
  ]
  const rules = [
    ...(request.rules ?? []).flatMap((rule) => fact('Always adds', rule)),
    ...(request.similarRules ?? []).flatMap((rule) => fact('Similar adds', rule)),
  ]
  const body = requestRows(request, columns)
  // The rule for a long command repeats it, and would push it off the screen.
  return rules.length > MAX_RULE_ROWS ? head.concat(body, rules) : head.concat(rules, body)
})
