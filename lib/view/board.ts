import type { ListedTask } from '../services/tasks.js'
import type { Stage, TaskRow, TeamView } from './shape.js'
import { startOf } from './text.js'

const MAX_SUBJECT_CHARS = 300
const MAX_NOTE_CHARS = 1000

/** The ids of the pending tasks that wait for a failed one, directly or through others. */
function stuckAmong(tasks: ListedTask[]): Set<string> {
  const waiting = new Map<string, Set<string>>()
  for (const { id, status, blockedBy } of tasks) {
    if (status !== 'pending') continue
    for (const blocker of blockedBy) waiting.set(blocker, (waiting.get(blocker) ?? new Set<string>()).add(id))
  }
  const stuck = new Set(tasks.flatMap(({ id, status }) => (status === 'failed' ? [...(waiting.get(id) ?? [])] : [])))
  for (const id of stuck) for (const next of waiting.get(id) ?? []) stuck.add(next)
  return stuck
}

export function boardOf(tasks: ListedTask[], redact: (text: string) => string): TeamView['board'] {
  // A blocker that is not on the list was finished in an earlier run, or deleted.
  const unfinished = new Set(tasks.filter(({ status }) => status !== 'completed').map(({ id }) => id))
  const stuck = stuckAmong(tasks)
  const rows = tasks.map(({ id, subject, status, owner, blockedBy, note, undone }): TaskRow => {
    const waitsFor = blockedBy.filter((blocker) => unfinished.has(blocker))
    const whilePending: Stage = stuck.has(id) ? 'stuck' : waitsFor.length > 0 ? 'blocked' : 'ready'
    return {
      id,
      subject: startOf(redact(subject), MAX_SUBJECT_CHARS),
      status,
      stage: status === 'pending' ? whilePending : undone ? 'undone' : status,
      owner,
      blockedBy,
      waitsFor,
      note: note && startOf(redact(note), MAX_NOTE_CHARS),
    }
  })
  return { total: tasks.length, completed: tasks.length - unfinished.size, tasks: rows }
}
