import { join } from 'node:path'
import { SwarmError } from '../errors.js'
import type { System } from '../system.js'
import type { TeamPaths } from './layout.js'
import { isOurs, lockHolder, tryLock } from './lock.js'

const lockDir = (paths: TeamPaths): string => join(paths.team, 'host')

/** The pid of the team's host, if one is running. */
export const runningHost = (system: System, paths: TeamPaths): Promise<number | undefined> =>
  lockHolder(system, lockDir(paths))

/** Whether this process is still the team's host. It is not once the team's folder has been removed under it. */
export const isHost = (system: System, paths: TeamPaths): boolean => isOurs(system, lockDir(paths))

/** Makes this process the team's only host. Returns the release. */
export async function lockTeam(system: System, paths: TeamPaths, name: string): Promise<() => void> {
  const { release, heldBy } = await tryLock(system, lockDir(paths))
  if (release) return release
  const advice = 'Reach it with `swarm status`, `swarm send` or `swarm attach`, or end it with `swarm down`.'
  throw new SwarmError('ALREADY_RUNNING', `Team ${name} is already running, as process ${heldBy}. ${advice}`)
}
