import type { StoredTeam, Team } from '../core/index.js'
import type { Sources } from '../lib/report/sources.js'
import { archiveRun } from './report/archive.js'
import { storedTasks } from './tasks/task.js'

/** Joins the report to the plugins that it tells of, so that none of them imports another. */
export const sources: Sources = {
  tasks: storedTasks,
  work: async (team) => (await import('./worktrees/verbs/work.js')).workOf(team),
}

export const keepRun = (team: Team, stored: StoredTeam): void => archiveRun(team, stored, sources)
