import type { Item, Stage, TaskRow, TeamView } from '../../../lib/view/shape.js'
import { flat, heading, plain } from './page-items.js'
import { span, type Row } from './spans.js'

/** The most pressing first. */
const STAGES: { stage: Stage; title: string; tone?: Item['tone'] }[] = [
  { stage: 'failed', title: 'Failed', tone: 'failure' },
  { stage: 'stuck', title: 'Stuck', tone: 'warning' },
  { stage: 'in_progress', title: 'In progress' },
  { stage: 'ready', title: 'Ready' },
  { stage: 'blocked', title: 'Blocked' },
  { stage: 'undone', title: 'Undone', tone: 'quiet' },
  { stage: 'completed', title: 'Completed', tone: 'quiet' },
]

const groupsOf = (tasks: TaskRow[]) =>
  STAGES.map((each) => ({ ...each, rows: tasks.filter(({ stage }) => stage === each.stage) })).filter(
    ({ rows }) => rows.length > 0,
  )

/** How many tasks are at each stage, as "1 failed · 4 blocked". The header counts the completed ones. */
export function openTasksRow({ tasks }: TeamView['board']): Row {
  const open = groupsOf(tasks).filter(({ stage }) => stage !== 'completed')
  const counts = open.flatMap(({ title, rows, tone = 'quiet' }, index) => [
    span(index === 0 ? ' /tasks: ' : ' · ', 'quiet'),
    span(`${rows.length} ${title.toLowerCase()}`, tone),
  ])
  return counts.length > 0 ? [...counts, span(' ')] : []
}

export function taskItems({ tasks }: TeamView['board']): Item[] {
  if (tasks.length === 0) return [plain('The team has no tasks.', 'quiet')]
  const stages = new Map(tasks.map(({ id, stage }) => [id, stage.replace('_', ' ')]))
  const width = tasks.reduce((most, { id }) => Math.max(most, id.length), 0) + 3
  const under = (text: string): Item => plain(' '.repeat(width) + flat(text), 'quiet')
  const items = groupsOf(tasks).flatMap(({ title, rows, tone }) => [
    ...heading(`${title} (${rows.length})`),
    ...rows.flatMap(({ id, subject, owner, waitsFor, note, stage }) => [
      plain(`#${id}`.padEnd(width) + flat(owner ? `${subject} · ${owner}` : subject), tone),
      ...(waitsFor.length > 0 && stage !== 'completed'
        ? [under(`waits for ${waitsFor.map((each) => `#${each} (${stages.get(each)})`).join(', ')}`)]
        : []),
      ...(note && stage === 'failed' ? [under(note)] : []),
    ]),
  ])
  return items.slice(1)
}
