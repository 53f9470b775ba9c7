import { join } from 'node:path'
import * as z from 'zod'
import { SwarmError } from '../errors.js'
import type { System } from '../system.js'
import { createOnce, ifThere, readJson, toJson, type Disk } from './disk.js'
import type { TeamPaths } from './layout.js'

// Each host creates the next numbered file, and the highest number is the lock. Two hosts that find the same
// dead holder both try the same number, so only one wins. Removing a stale lock could let both through.
const holder = z.object({ pid: z.int().positive(), identity: z.string().optional() })
const lockDir = (paths: TeamPaths): string => join(paths.team, 'host')

function numbers({ fs }: System, paths: TeamPaths): number[] {
  const names = ifThere(() => fs.readdirSync(lockDir(paths))) ?? []
  return names
    .filter((name) => /^\d+$/.test(name))
    .map(Number)
    .toSorted((a, b) => b - a)
}

async function liveHolder(system: System, paths: TeamPaths, number: number): Promise<number | undefined> {
  const held = readJson(system.fs, join(lockDir(paths), String(number)), holder)
  return held?.identity && held.identity === (await system.identify(held.pid)) ? held.pid : undefined
}

/** The pid of the team's host, if one is running. A record of a pid that is now another program's counts for nothing. */
export const runningHost = (system: System, paths: TeamPaths): Promise<number | undefined> =>
  liveHolder(system, paths, numbers(system, paths)[0] ?? 0)

/** Makes this process the team's only host. Returns the release. */
export async function lockTeam(system: System, disk: Disk, paths: TeamPaths, name: string): Promise<() => void> {
  const { pid } = process
  const record = toJson({ pid, identity: await system.identify(pid) })
  for (;;) {
    const [last = 0] = numbers(system, paths)
    const other = await liveHolder(system, paths, last)
    if (other !== undefined) {
      const advice = 'Reach it with `swarm status`, `swarm send` or `swarm attach`, or end it with `swarm down`.'
      throw new SwarmError('ALREADY_RUNNING', `Team ${name} is already running, as process ${other}. ${advice}`)
    }
    const path = join(lockDir(paths), String(last + 1))
    if (!createOnce(system.fs, path, record)) continue
    const [highest, ...older] = numbers(system, paths)
    if (highest !== last + 1) continue
    for (const number of older) disk.remove(join(lockDir(paths), String(number)))
    return () => disk.replace(path, toJson({ pid }))
  }
}
