import type { StoredTeam } from '../core/index.js'
import { landingRecord, type LandingRecord } from './landing-record.js'

export { landingRecord, type LandingRecord }

export const LANDINGS_LOG = 'landings'

/** The trailers of a landing's commit. They outlast a rebuild of `all`, which gives the commit another id. */
export const TRAILER = { landing: 'Swarm-Landing', task: 'Swarm-Task', member: 'Swarm-Member', undoes: 'Swarm-Undoes' }

/** Oldest first. Each line of the log is a whole record, and the last of an id counts. */
export function latestLandings(lines: Iterable<LandingRecord>): LandingRecord[] {
  const records = new Map<string, LandingRecord>()
  for (const record of lines) records.set(record.id, record)
  return [...records.values()].filter(({ state }) => state !== 'failed')
}

export const storedLandings = (team: StoredTeam): LandingRecord[] =>
  latestLandings(team.read(LANDINGS_LOG, landingRecord))
