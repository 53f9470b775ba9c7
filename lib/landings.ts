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
  subject: z.string(),
  /** The author's own words on the change. */
  account: z.string().optional(),
  files: z.array(z.string()),
  /** The commands that passed on it. */
  checks: z.array(z.string()),
  /** When the user took it out again. */
  undoneAt: z.number().optional(),
})
export type LandingRecord = z.infer<typeof landingRecord>

/** Oldest first. Each line of the log is a whole record, and the last of an id counts. */
export function storedLandings(team: StoredTeam): LandingRecord[] {
  const records = new Map<string, LandingRecord>()
  for (const record of team.read(LANDINGS_LOG, landingRecord)) records.set(record.id, record)
  return [...records.values()]
}
