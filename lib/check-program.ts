import { delimiter, join } from 'node:path'
import type { Swarm } from '../core/index.js'

// The shell's own words, which are no programs.
const BUILT_IN = /^(cd|source|export|set|unset|umask|ulimit|exec|eval|exit|time|command|if|for|while|until|case)$/

/** Has `swarm doctor` look for the program that a configured command starts with, so that a night does not fail on it. */
export function checkProgram({ checks, system: { fs, env } }: Swarm, name: string, command: string | undefined): void {
  const program = /^[\w-]+(?=\s|$)/.exec(command ?? '')?.[0]
  if (!program || BUILT_IN.test(program)) return
  checks.add({
    name,
    run() {
      const folders = env.PATH?.split(delimiter) ?? []
      if (folders.some((folder) => fs.existsSync(join(folder, program)))) return `${program} is installed.`
      throw new Error(`\`${command}\` needs ${program}, which is not on the PATH. Install it, or change \`${name}\`.`)
    },
  })
}
