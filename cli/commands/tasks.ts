import { findTeam } from '../../core/index.js'
import { storedTasks } from '../../plugins/tasks/index.js'
import { print } from '../exit.js'
import { table } from '../table.js'

export function tasks({ json }: { json?: boolean }): void {
  const team = findTeam()
  const all = team ? storedTasks(team) : []
  const rows = all.map(({ id, status, owner, blockedBy, subject, note }) => [
    id,
    status,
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
