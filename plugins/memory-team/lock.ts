import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { FileSystem } from '../../core/index.js'

// A holder needs milliseconds, so a lock this old was left by a process that was killed.
const STALE_MS = 30_000

/** Runs the work while no other process, or call, changes the folder. */
export async function withLock<T>(fs: FileSystem, dir: string, work: () => Promise<T>): Promise<T> {
  const path = join(dir, '.lock')
  fs.mkdirSync(dir, { recursive: true, mode: 0o700 })
  while (!create(fs, path)) {
    const held = fs.lstatSync(path, { throwIfNoEntry: false })
    if (held && Math.abs(Date.now() - held.mtimeMs) > STALE_MS) fs.rmSync(path, { force: true })
    else await sleep(5 + Math.random() * 20)
  }
  try {
    return await work()
  } finally {
    fs.rmSync(path, { force: true })
  }
}

function create(fs: FileSystem, path: string): boolean {
  try {
    fs.writeFileSync(path, '', { flag: 'wx' })
    return true
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false
    throw error
  }
}
