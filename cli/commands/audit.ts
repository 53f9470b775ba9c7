import { type AuditEntry } from '../../core/index.js'
import { findTeam } from '../../system/find-team.js'
import { printAll } from '../exit.js'
import { oneLine } from '../../lib/table/index.js'

export async function audit({ json }: { json?: boolean }): Promise<void> {
  const entries = findTeam()?.audit() ?? []
  await printAll(json ? asArray(entries) : asLines(entries))
}

function* asArray(entries: Iterable<AuditEntry>): Generator<string> {
  let held: string | undefined
  for (const entry of entries) {
    yield held === undefined ? '[' : `${held},`
    held = JSON.stringify(entry)
  }
  yield held === undefined ? '[]' : `${held}\n]`
}

function* asLines(entries: Iterable<AuditEntry>): Generator<string> {
  let isEmpty = true
  for (const { decidedAt, behavior, workerName, toolName, description, decidedBy } of entries) {
    isEmpty = false
    const when = new Date(decidedAt).toISOString()
    yield oneLine(`${when}  ${behavior.padEnd(5)}  ${workerName}  by ${decidedBy}  ${toolName}: ${description}`)
  }
  if (isEmpty) yield 'Nothing has been decided yet.'
}
