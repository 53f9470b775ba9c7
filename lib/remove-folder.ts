import { join } from 'node:path'
import type { Swarm } from '../core/index.js'

/** Removes what commands left, once none is running. Some tools make their folders read-only, as Go does its modules. */
export async function removeFolder({ system }: Swarm, top: string): Promise<void> {
  const { chmod, readdir, rm } = system.fs.promises
  const remove = (): Promise<void> => rm(top, { recursive: true, force: true, maxRetries: 5 })
  async function unlock(folder: string): Promise<void> {
    await chmod(folder, 0o700)
    const entries = await readdir(folder, { withFileTypes: true })
    await Promise.allSettled(entries.filter((each) => each.isDirectory()).map(({ name }) => unlock(join(folder, name))))
  }
  await remove().catch(() => unlock(top).then(remove, remove))
}
