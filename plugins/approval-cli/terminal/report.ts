import { LEAD, USER } from '../../../core/index.js'
import { awaiting, count, OUTCOMES } from '../../../lib/report/outcome.js'
import type { Report } from '../../../lib/report/shape.js'
import { rulesToPaste } from '../../../lib/rules-to-paste.js'
import { table, USAGE_HEADS, usageCells } from '../../../lib/table/index.js'
import type { Item } from '../../../lib/view/shape.js'
import { flat, heading, plain } from './page-items.js'

type Line = Item | false | undefined | ''

const MAX_FILES = 20
const MAX_CALL_CHARS = 300

const present = (lines: Line[]): Item[] => lines.flatMap((line) => line || [])
const section = (title: string, lines: Line[]): Item[] =>
  lines.some(Boolean) ? [...heading(title), ...present(lines)] : []
const entry = (text: string, tone?: Item['tone']): Item => plain(`- ${flat(text)}`, tone)
const under = (text: string): Item => plain(`  ${flat(text)}`, 'quiet')
const call = (text: string): string => (text.length > MAX_CALL_CHARS ? `${text.slice(0, MAX_CALL_CHARS)}…` : text)
const filesOf = (files: string[]): Line =>
  files.length > 0 &&
  under(
    files.slice(0, MAX_FILES).join(', ') + (files.length > MAX_FILES ? ` and ${files.length - MAX_FILES} more` : ''),
  )

/** The outcome and the lead's whole answer first, since they may say not to merge. */
export function reportItems(report: Report): Item[] {
  const { goal, answer, tasks, landings, unlanded, pending, refused, next, members, usage } = report
  const said: Item = { key: 'answer', at: 0, kind: 'mail', member: LEAD, to: USER, text: answer }
  const spend = [...members, { name: 'total', usage }].map((each) => [each.name, ...usageCells(each.usage)])
  return [
    ...outcome(report),
    ...(answer ? [plain(' '), said] : []),
    ...section('Goal', [goal && plain(goal)]),
    ...section(
      'Failed tasks',
      tasks
        .filter(({ status }) => status === 'failed')
        .flatMap(({ id, subject, note }) => [entry(`#${id} ${subject}`, 'failure'), note && under(note)]),
    ),
    ...section(
      'Landed',
      landings.flatMap(({ subject, undone, files, checks }) => [
        entry(`${undone ? 'Undone: ' : ''}${subject}`),
        filesOf(files),
        under(checks.length > 0 ? `Passed: ${checks.join(', ')}` : 'No check is on record'),
      ]),
    ),
    ...section(
      'Not landed',
      unlanded.flatMap(({ member, files, hidden }) => [entry(member), filesOf(files), ...hidden.map(under)]),
    ),
    ...section(
      'Waiting for approval',
      pending.map(({ member, description }) => entry(`${member}: ${call(description)}`)),
    ),
    ...section(
      'Refused calls',
      refused.flatMap(({ member, description, by, reason, rules }) => [
        entry(`${member}: ${call(description)}`),
        under(`${by ? `Refused by ${by}` : 'Nobody could be asked'}${reason ? `: ${reason}` : ''}`),
        rules.length > 0 && under(`To allow it: ${rulesToPaste(rules)}`),
      ]),
    ),
    ...section('Spend', [members.length > 0 && plain(table([['MEMBER', ...USAGE_HEADS], ...spend]))]),
    ...section(
      'Next',
      next.flatMap(({ command, why }) => [entry(command), under(why)]),
    ),
  ]
}

function outcome({ status, reason, tasks, check, unmerged, warnings }: Report): Item[] {
  const done = tasks.filter((task) => task.status === 'completed' && !task.undone).length
  const tone = status === 'failed' ? 'failure' : status === 'done' || status === 'running' ? undefined : 'warning'
  return present([
    plain(`The run ${OUTCOMES[status]}.`, tone),
    reason && plain(reason, tone),
    tasks.length > 0 && entry(`${done} of ${count(tasks.length, 'task')} done. /tasks lists them.`),
    check && entry(`The final check passed: ${check}`),
    unmerged && entry(`${awaiting(unmerged)}, on ${unmerged.branch}. /diff shows the changes.`),
    ...warnings.map((warning) => entry(`Warning: ${warning}`, 'warning')),
  ])
}
