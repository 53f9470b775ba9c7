import * as z from 'zod'
import type { StoredTeam } from '../core/index.js'

export const STATUSES = ['pending', 'in_progress', 'completed', 'failed'] as const

export const task = z.object({
  id: z.string(),
  subject: z.string(),
  description: z.string().optional(),
  status: z.enum(STATUSES),
  owner: z.string().optional(),
  blockedBy: z.array(z.string()),
  note: z.string().optional(),
  /** A model's command that must pass, after the config's. The policy judges it each time that it is to run. */
  verify: z.string().optional(),
  /** A member that could change files has lost it, so one that can't does not take it unasked. */
  needsEditor: z.boolean().optional(),
  /** It was completed, and then the user took its work out with `swarm undo`. */
  undone: z.boolean().optional(),
  /** For a task from the config: which one. */
  declared: z.string().optional(),
  /** Its owner has been told that it is ready. */
  told: z.boolean().optional(),
  /** It was deleted, or finished in an earlier run. It is kept so that its id is not given again, nor the config's task made again. */
  retired: z.boolean().optional(),
})
export type Task = z.infer<typeof task>

export const LOG = 'tasks'

/** Each line of the log is a whole task, and the last of an id counts. */
export const latest = (log: Iterable<Task>): Map<string, Task> => {
  const tasks = new Map<string, Task>()
  for (const line of log) tasks.set(line.id, line)
  return tasks
}

export const shown = ({ declared: _, told: _told, needsEditor: _needs, retired: _retired, ...rest }: Task): Task => rest

export const storedTasks = (team: StoredTeam): Task[] =>
  [...latest(team.read(LOG, task, team.paths.tasks)).values()].filter(({ retired }) => !retired).map(shown)

export const isOpen = ({ status }: Task): boolean => status === 'pending' || status === 'in_progress'

export const title = ({ id, subject }: Task): string => `task ${id} (${subject})`

export const brief = ({ id, subject, description, note }: Task): string =>
  [`Task ${id}: ${subject}`, description, note && `Note: ${note}`].filter(Boolean).join('\n')
