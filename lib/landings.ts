import * as z from 'zod'
import type { StoredTeam } from '../core/index.js'

export const LANDINGS_LOG = 'landings'

/** The trailers of a landing's commit. They outlast a rebuild of `all`, which gives the commit another id. */
export const TRAILER = { landing: 'Swarm-Landing', task: 'Swarm-Task', member: 'Swarm-Member', undoes: 'Swarm-Undoes' }

/** What the host noted of one landing. The note outlasts the user's merge, and the branch. */
export const landingRecord = z.object({
  /** Random, and also in the commit's trailer. */
  id: z.string(),
  /** The commit on `all`, as it was made. */
  commit: z.string(),
  at: z.number(),
  member: z.string(),
  /** Absent for work that was handed over by mail, or at the end of a turn. */
  task: z.string().optional(),
  /** The commit's subject: `Task 1: Add the parser`, or `Changes by ann`. */
  subject: z.string(),
  /** The author's own words on the change. */
  account: z.string().optional(),
  files: z.array(z.string()),
  /** The commands that passed on it. */
  checks: z.array(z.string()),
  /** When the user took it out again. */
  undoneAt: z.number().optional(),
  /** `begun` is written before `all` moves. It is the last word only if the host died just then, and until the next starts. */
  state: z.enum(['begun', 'failed']).optional(),
})
export type LandingRecord = z.infer<typeof landingRecord>

/** Oldest first. Each line of the log is a whole record, and the last of an id counts. */
export function latestLandings(lines: Iterable<LandingRecord>): LandingRecord[] {
  const records = new Map<string, LandingRecord>()
  for (const record of lines) records.set(record.id, record)
  return [...records.values()].filter(({ state }) => state !== 'failed')
}

export const storedLandings = (team: StoredTeam): LandingRecord[] =>
  latestLandings(team.read(LANDINGS_LOG, landingRecord))
