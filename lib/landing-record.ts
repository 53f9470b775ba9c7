// The page compiles this file too, so it imports nothing of ours.
import * as z from 'zod'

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
