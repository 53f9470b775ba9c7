import type { VerbContext } from '../../core/index.js'
import { table } from '../../lib/table/index.js'
import { storedTasks } from '../../lib/task.js'

export function tasks({ json }: { json?: boolean }, { findTeam, print }: VerbContext): void {
  const team = findTeam()
  const all = team ? storedTasks(team) : []
  const rows = all.map(({ id, status, owner, blockedBy, subject, note, undone }) => [
    id,
    undone ? 'undone' : status,
    owner,
    blockedBy.join(' '),
    note ? `${subject} (${note})` : subject,
  ])
  print(
    json
      ? JSON.stringify(all)
      : rows.length > 0
        ? table([['ID', 'STATUS', 'OWNER', 'AFTER', 'SUBJECT'], ...rows])
        : 'There are no tasks.',
  )
}
