import type { Swarm } from '../core/index.js'

const LIMIT_MINUTES = 30

/** Runs a command where a member runs, in the sandbox if there is one. Throws its output if it fails. */
export async function mustPass(
  swarm: { members: Pick<Swarm['members'], 'exec'> },
  name: string,
  what: string,
  command: string,
  where: { cwd?: string; signal?: AbortSignal; byHost?: boolean } = {},
): Promise<void> {
  const request = { argv: ['bash', '-c', command], timeoutMs: LIMIT_MINUTES * 60_000, ...where }
  const { exitCode, output, timedOut } = await swarm.members.exec(name, request)
  if (exitCode === 0) return
  const how = timedOut
    ? `took over ${LIMIT_MINUTES} minutes`
    : exitCode === null
      ? 'was cut off'
      : `failed with exit code ${exitCode}`
  throw new Error(`${what} (\`${command}\`) ${how}.\n${output}`.trim())
}

/** Says which checks have passed, or that there were none. */
export const checkNote = (commands: (string | undefined)[]): string =>
  commands.flatMap((command) => (command ? `The check passed: ${command}` : [])).join('\n') || 'No check ran.'
