import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { FileSystem, Swarm } from '../../core/index.js'
import { pathOutside } from '../../lib/path-outside.js'

// A killed git leaves its locks behind. A lock names no owner, but only a git that is older than it can hold it.

const WAIT_MS = 5000
/** `ps` counts in whole seconds. */
const MARGIN_MS = 1500
/** These may run for days, and take no lock. */
const READER = /^\S+ (?:-[cC] \S+ |--\S+ )*(?:log|show|diff|blame|grep|cat-file|daemon|\S+--daemon)(?: |$)/

export const locksIn = (fs: FileSystem, folders: string[]): string[] =>
  folders
    .flatMap((folder) => (fs.existsSync(folder) ? fs.readdirSync(folder).map((file) => join(folder, file)) : []))
    .filter((path) => path.endsWith('.lock'))

/** Removes the locks that no running git can hold. Any other stays, and git's own error then names it. */
export async function clearLocks(swarm: Swarm, paths: string[]): Promise<void> {
  const { system } = swarm
  const madeAt = (path: string): number | undefined =>
    system.fs.existsSync(path) ? system.fs.statSync(path, { throwIfNoEntry: false })?.mtimeMs : undefined
  const end = Date.now() + WAIT_MS
  for (const path of paths)
    for (let made = madeAt(path); made !== undefined; made = madeAt(path)) {
      const isStale = Date.now() - made > (await oldestGitMs(swarm)) + MARGIN_MS
      if (isStale && madeAt(path) === made) system.fs.rmSync(path, { force: true })
      else if (Date.now() > end) break
      else await sleep(200)
    }
}

async function oldestGitMs({ system, paths }: Swarm): Promise<number> {
  let output = ''
  const { exitCode } = await system.run({
    argv: ['ps', '-A', '-o', 'etime=', '-o', 'args='],
    cwd: '/',
    env: { PATH: pathOutside(system, [paths.root]) },
    signal: AbortSignal.timeout(WAIT_MS),
    onOutput: (text) => void (output += text),
  })
  if (exitCode !== 0) return Infinity
  const gits = output.matchAll(/^ *(?:(?:(\d+)-)?(\d+):)?(\d+):(\d+) +((?:\S*\/)?git(?:-\S+)? .*)$/gm)
  const ages = [...gits].map(([, days = 0, hours = 0, minutes, seconds, command = '']) =>
    READER.test(command) ? 0 : ((Number(days) * 24 + Number(hours)) * 60 + Number(minutes)) * 60 + Number(seconds),
  )
  return Math.max(0, ...ages) * 1000
}
