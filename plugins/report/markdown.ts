import type { Usage } from '../../core/index.js'
import { awaiting, count, OUTCOMES } from '../../lib/report/outcome.js'
import type { Refusal, Report, ReportedLanding, ReportedTask } from '../../lib/report/shape.js'
import { rulesToPaste } from '../../lib/rules-to-paste.js'
import { usageCells } from '../../lib/table/index.js'
import { block, code, inline, quoted } from './quote.js'
import { totalOf } from './spend.js'

type Part = string | false | undefined

const MAX_FILES = 20
const MAX_ITEMS = 50
const MAX_CALL_CHARS = 300

/** Every text that is not ours passes through quote.ts. */
export function markdown(report: Report): string {
  const { goal, answer, tasks, landings, unlanded, pending, refused, next } = report
  const ids = new Set<string | undefined>(tasks.map(({ id }) => id))
  const others = landings.filter(({ task }) => !ids.has(task))
  const own = new Set(landings.map(({ id }) => id))
  const inherited = report.unmerged?.landings.filter(({ id }) => !own.has(id)) ?? []
  return paragraphs(
    section('Goal', goal && block(goal)),
    section('Outcome', outcome(report)),
    section("The lead's answer", answer && block(answer)),
    section('Tasks', tasks.map(taskItem).join('\n')),
    section('Landed without a task', others.map(landingItem).join('\n')),
    section('Also awaiting merging', list(inherited.map(({ subject }) => item(quoted(subject))))),
    section(
      'Not landed',
      list(unlanded.map(({ member, files, hidden }) => item(inline(member), filesOf(files), ...hidden.map(code)))),
    ),
    section(
      'Waiting for approval',
      list(
        pending.map(({ id, member, description }) =>
          item(`${inline(member)}: ${call(description)}`, `Request ${code(id)}`),
        ),
      ),
    ),
    section('Refused calls', list(refused.map(refusalItem))),
    section('Spend', spend(report)),
    section('Next', list(next.map(({ command, why }) => item(`${code(command)} ${why}.`)))),
  )
}

export const timeOf = (at: number): string => `${new Date(at).toISOString().slice(0, 16).replace('T', ' ')} UTC`

const paragraphs = (...parts: Part[]): string => parts.filter(Boolean).join('\n\n')
const section = (title: string, body: Part): Part => body && `## ${title}\n\n${body}`
const item = (head: string, ...details: Part[]): string => [`- ${head}`, ...details].filter(Boolean).join('\n  - ')
const capped = (items: string[], most: number): string[] =>
  items.length > most ? [...items.slice(0, most), `and ${items.length - most} more`] : items
const list = (items: string[]): string =>
  capped(items, MAX_ITEMS)
    .map((each, index) => (index < MAX_ITEMS ? each : item(`${each}, which \`swarm report --json\` lists`)))
    .join('\n')
const filesOf = (files: string[]): Part => files.length > 0 && `Files: ${capped(files.map(code), MAX_FILES).join(', ')}`
const checksOf = (checks: string[]): string =>
  checks.length > 0 ? `Passed: ${checks.map(code).join(', ')}` : 'No check is on record'
const call = (text: string): string =>
  code(text.length > MAX_CALL_CHARS ? `${text.slice(0, MAX_CALL_CHARS).toWellFormed()}…` : text)

function outcome(report: Report): string {
  const { team, run, status, reason, check, tasks, unmerged, unlanded, warnings, startedAt, activeAt } = report
  const completed = tasks.filter((task) => task.status === 'completed').length
  const undone = tasks.filter((task) => task.undone).length
  const minutes = Math.round((activeAt - startedAt) / 60_000)
  const span =
    minutes < 1
      ? 'under a minute'
      : minutes < 60
        ? count(minutes, 'minute')
        : `${Math.floor(minutes / 60)} h ${minutes % 60} min`
  const facts = [
    tasks.length > 0 &&
      `${completed} of ${count(tasks.length, 'task')} completed${undone > 0 ? `, ${undone} undone since` : ''}.`,
    check && `The final check passed: ${code(check)}`,
    unmerged && `${awaiting(unmerged)}, on ${code(unmerged.branch)}.`,
    unlanded.length > 0 && `${count(unlanded.length, 'member')} with work that has not landed.`,
    `Run ${run} of team ${inline(team)}: ${span}, from ${timeOf(startedAt)}.${report.running ? ' The team is running.' : ''}`,
    report.auditHash && `The audit log's last hash: ${code(report.auditHash)}`,
    ...warnings.map((warning) => `Warning: ${inline(warning)}`),
  ]
  return paragraphs(
    `**The run ${OUTCOMES[status]}.**`,
    reason && block(reason),
    facts.flatMap((fact) => (fact ? item(fact) : [])).join('\n'),
  )
}

const STATES = { pending: 'not started', in_progress: 'in progress', completed: 'completed', failed: '**failed**' }

function taskItem({ id, subject, status, owner, note, files, checks, undone }: ReportedTask): string {
  const state = [undone ? '**undone**' : STATES[status], owner && inline(owner)].filter(Boolean).join(', ')
  return item(
    `**Task ${inline(id)}** (${state}): ${quoted(subject)}`,
    filesOf(files),
    status === 'completed' && checksOf(checks),
    note && `Note: ${quoted(note)}`,
  )
}

const landingItem = ({ subject, files, checks, undone }: ReportedLanding): string =>
  item(`${undone ? '**Undone:** ' : ''}${quoted(subject)}`, filesOf(files), checksOf(checks))

function refusalItem({ member, description, by, reason, rules, times }: Refusal): string {
  const why = by === undefined ? 'Nobody could be asked' : `Refused by ${code(by)}`
  return item(
    `${inline(member)}${times > 1 ? `, ${times} times` : ''}: ${call(description)}`,
    reason ? `${why}: ${quoted(reason)}` : why,
    rules.length > 0 ? `To allow it: ${code(rulesToPaste(rules))}` : by === undefined && 'No rule can allow it',
  )
}

function spend({ members, usage, earlier }: Report): string {
  const row = (name: string, spent: Usage): string => `| ${[name, ...usageCells(spent)].join(' | ')} |`
  return paragraphs(
    members.length === 0
      ? 'No model was called.'
      : [
          '| Member | Steps | Tokens in | Cached | Out | Cost |',
          '|---|--:|--:|--:|--:|--:|',
          ...members.map((member) => row(inline(member.name), member.usage)),
          row('**Total**', usage),
        ].join('\n'),
    earlier.length > 0 && spentBefore(earlier),
  )
}

function spentBefore(earlier: Report['earlier']): string {
  const total = totalOf(earlier)
  const cost = total.costUsd === undefined ? '' : ` and ${usageCells(total).at(-1)}`
  return `${count(earlier.length, 'earlier run')} took ${count(total.steps, 'step')}${cost}: see \`swarm report --list\`.`
}
