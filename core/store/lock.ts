import { join } from 'node:path'
import * as z from 'zod'
import type { System } from '../system.js'
import { createDisk, createOnce, ifThere, readJson, toJson } from './disk.js'

/** What came of trying to take a lock: one of the two is set. */
export interface LockAttempt {
  /** Lets go of the lock, which this process now holds. */
  release?: () => void
  /** The pid of the live process that holds it, which may be this one. */
  heldBy?: number
}

// Each taker creates the next numbered file, and the highest number is the lock. Two that find the same
// dead holder both try the same number, so only one wins. Removing a stale lock could let both through.
const holder = z.object({ pid: z.int().positive(), identity: z.string().optional() })

function numbers({ fs }: System, dir: string): number[] {
  const names = ifThere(() => fs.readdirSync(dir)) ?? []
  return names
    .filter((name) => /^\d+$/.test(name))
    .map(Number)
    .toSorted((a, b) => b - a)
}

async function liveHolder(system: System, dir: string, number: number): Promise<number | undefined> {
  const held = readJson(system.fs, join(dir, String(number)), holder)
  return held?.identity && held.identity === (await system.identify(held.pid)) ? held.pid : undefined
}

/** The pid that holds the lock, if any. A record of a pid that is now another program's counts for nothing. */
export const lockHolder = (system: System, dir: string): Promise<number | undefined> =>
  liveHolder(system, dir, numbers(system, dir)[0] ?? 0)

/** Whether this process has the lock. Whoever removes its folder takes it away. */
export function isOurs(system: System, dir: string): boolean {
  const [last = 0] = numbers(system, dir)
  return readJson(system.fs, join(dir, String(last)), holder)?.pid === process.pid
}

/** Takes a lock among this machine's processes, without waiting. It lives in the folder `dir`, and a holder's death frees it. */
export async function tryLock(system: System, dir: string): Promise<LockAttempt> {
  const { fs } = system
  const { pid } = process
  const record = toJson({ pid, identity: await system.identify(pid) })
  for (;;) {
    const [last = 0] = numbers(system, dir)
    const heldBy = await liveHolder(system, dir, last)
    if (heldBy !== undefined) return { heldBy }
    const path = join(dir, String(last + 1))
    if (!createOnce(fs, path, record)) continue
    const [highest, ...older] = numbers(system, dir)
    if (highest !== last + 1) continue
    // A failed write is thrown to the caller, so there is nobody else to tell.
    const disk = createDisk({ fs, redact: (text) => text, warn() {} }, () => {})
    for (const number of older) disk.remove(join(dir, String(number)))
    return {
      release() {
        if (isOurs(system, dir)) disk.replace(path, toJson({ pid }))
      },
    }
  }
}
