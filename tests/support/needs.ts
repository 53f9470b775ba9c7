import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'

/** Where `npm install --prefix tests/programs` puts the third-party agents and servers. */
export const PROGRAMS = join(import.meta.dirname, '../programs/node_modules')

const isInstalled = (program) =>
  program === 'tests/programs' ? existsSync(PROGRAMS) : spawnSync('sh', ['-c', 'command -v "$0"', program]).status === 0

/** Skips a test, by name, where a program is missing. In CI that is a failure. */
export function needs(context, ...programs) {
  const missing = programs.filter((program) => !isInstalled(program))
  if (missing.length === 0) return
  if (process.env.CI) throw new Error(`CI needs ${missing.join(', ')}.`)
  console.warn(`Skipped "${context.task.name}": it needs ${missing.join(', ')}.`)
  context.skip(`needs ${missing.join(', ')}`)
}
