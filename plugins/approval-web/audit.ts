import { setImmediate } from 'node:timers/promises'
import { findTeam, SwarmError, type Swarm } from '../../core/index.js'
import { clip } from './text.js'
import type { AuditPage } from './view.js'

const MAX_ROWS = 200
const ENTRIES_A_TURN = 100

/** The newest decisions that hold every word of the filter. It reads in turns, so that a long log never stalls the team. */
export async function searchAudit(swarm: Swarm, filter: string, signal: AbortSignal): Promise<AuditPage> {
  const team = findTeam({ cwd: swarm.paths.root, home: swarm.paths.home, system: swarm.system })
  if (team?.name !== swarm.name)
    throw new SwarmError(
      'OTHER_TEAM',
      `Another team has since run in this project. This one's log is in ${swarm.paths.permissions}.`,
    )
  const words = filter.toLowerCase().split(/\s+/)
  const rows: AuditPage['rows'] = []
  let [read, matches] = [0, 0]
  for (const entry of team.audit()) {
    const { decidedAt, note, workerName, toolName, description, decidedBy, reason = '' } = entry
    const behavior = note ?? entry.behavior
    if (++read % ENTRIES_A_TURN === 0) await setImmediate(undefined, { signal })
    const call = note ? description : `${toolName}: ${description}`
    const text = [behavior, workerName, call, decidedBy, reason].join(' ').toLowerCase()
    if (!words.every((word) => text.includes(word))) continue
    rows.push({
      at: decidedAt,
      behavior,
      member: workerName,
      call: clip(swarm, call),
      by: decidedBy,
      reason: clip(swarm, reason),
    })
    if (++matches > MAX_ROWS) rows.shift()
  }
  return { matches, rows: rows.toReversed() }
}
