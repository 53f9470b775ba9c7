import { spawnSync } from 'node:child_process'

/** Skips a test, by name, where a program is missing. In CI that is a failure. */
export function needs(context, ...programs) {
  const missing = programs.filter((program) => spawnSync('sh', ['-c', 'command -v "$0"', program]).status !== 0)
  if (missing.length === 0) return
  if (process.env.CI) throw new Error(`CI needs ${missing.join(', ')}.`)
  console.warn(`Skipped "${context.task.name}": it needs ${missing.join(', ')}.`)
  context.skip(`needs ${missing.join(', ')}`)
}
