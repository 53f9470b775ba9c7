import { createHash } from 'node:crypto'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { resolvePath, SwarmError, tryLock, type Swarm } from '../../core/index.js'

// A writer needs milliseconds, so a process that holds the lock this long is suspended or stuck.
const STUCK_MS = 30_000

/** Runs the work while no other process, or call, changes the folder. */
export async function withLock<T>({ system, paths }: Swarm, dir: string, work: () => Promise<T>): Promise<T> {
  system.fs.mkdirSync(dir, { recursive: true, mode: 0o700 })
  // The lock is kept outside the folder, which may be in the user's repo.
  const key = createHash('sha256')
    .update(resolvePath(system.fs, dir, '.'))
    .digest('hex')
    .slice(0, 16)
  let holder: { pid?: number; since: number } = { since: 0 }
  for (;;) {
    const { release, heldBy } = await tryLock(system, join(paths.home, 'locks', `memory-${key}`))
    if (release) return work().finally(release)
    if (heldBy !== holder.pid) holder = { pid: heldBy, since: performance.now() }
    if (heldBy !== process.pid && performance.now() - holder.since > STUCK_MS)
      throw new SwarmError(
        'LOCKED',
        `Process ${heldBy} has been writing to ${dir} for ${STUCK_MS / 1000} s, so nothing was changed. Wake or end it, then try again.`,
      )
    await sleep(5 + Math.random() * 20)
  }
}
