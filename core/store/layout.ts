import { createHash } from 'node:crypto'
import { basename, join, resolve } from 'node:path'
import { slug } from '../shapes/names.js'
import { SwarmError } from '../errors.js'
import { userHome } from '../user.js'
import type { Env } from '../system.js'

/** Where a team's things are. All are absolute. */
export interface TeamPaths {
  /** The project: the config's folder. */
  root: string
  /** `$SWARM_HOME`. */
  home: string
  /** `teams/TEAM`, which `swarm delete` removes. */
  team: string
  /** `teams/TEAM/permissions`, which `--fresh` keeps but for its pending requests. */
  permissions: string
  /** `tasks/TEAM`, which `--fresh` and `swarm delete` remove. */
  tasks: string
  /** `projects/PROJECT`, which all teams of the project share. */
  project: string
}

export function defaultHome(env: Env): string {
  if (env.SWARM_HOME) return resolve(env.SWARM_HOME)
  const home = userHome()
  if (home) return resolve(home, '.swarm')
  throw new SwarmError(
    'STORAGE',
    "This user has no home folder to keep the team's state in. Set SWARM_HOME, or HOME, to a folder that you can write.",
  )
}

export function projectDir(home: string, root: string): string {
  const hash = createHash('sha256').update(root).digest('hex').slice(0, 10)
  return join(home, 'projects', `${slug(basename(root)) || 'project'}-${hash}`)
}

export function teamPaths(home: string, root: string, name: string): TeamPaths {
  const team = join(home, 'teams', name)
  return {
    root,
    home,
    team,
    permissions: join(team, 'permissions'),
    tasks: join(home, 'tasks', name),
    project: projectDir(home, root),
  }
}

export const teamFilePath = (paths: TeamPaths): string => join(paths.team, 'config.json')
export const inboxPath = (paths: TeamPaths, name: string): string => join(paths.team, 'inboxes', `${name}.ndjson`)
export const transcriptPath = (paths: TeamPaths, name: string): string =>
  join(paths.team, 'transcripts', `${name}.ndjson`)
export const outputDir = (paths: TeamPaths, name: string): string => join(paths.team, 'output', name)
export const stateDir = (paths: TeamPaths): string => join(paths.team, 'state')
export const deniedPath = (paths: TeamPaths): string => join(stateDir(paths), 'denied-calls.ndjson')
export const auditPath = (paths: TeamPaths): string => join(paths.permissions, 'audit.ndjson')
export const requestDir = (paths: TeamPaths, which: 'pending' | 'resolved'): string => join(paths.permissions, which)

/** What `--fresh` removes. */
export const forgettable = (paths: TeamPaths): string[] => [
  ...['inboxes', 'transcripts', 'output'].map((name) => join(paths.team, name)),
  stateDir(paths),
  requestDir(paths, 'pending'),
  paths.tasks,
]
