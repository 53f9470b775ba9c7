import fs from 'node:fs'
import type { StoredTeam, Team } from '../core/index.js'
import type { Sources } from '../lib/report/sources.js'
import { placesOf } from '../lib/worktree-places.js'
import { storedTasks } from '../lib/task.js'
import { archiveRun } from './report/archive.js'

/** Joins the report to the plugins that it tells of, so that none of them imports another. */
export const sources: Sources = {
  tasks: storedTasks,
  // Git's part takes longer to load than the rest of `swarm status`.
  work: async (team) =>
    placesOf(fs, team.name, team.paths).repo ? (await import('./worktrees/verbs/work.js')).workOf(team) : undefined,
}

export const keepRun = (team: Team, stored: StoredTeam): void => archiveRun(team, stored, sources)
