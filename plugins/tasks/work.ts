import type { MemberSpec, Service, Swarm } from '../../core/index.js'
import type { Task } from './task.js'

/** What holds members' work apart, if anything does. */
export interface Workspaces {
  /** May return something to tell the member. */
  onClaim(member: MemberSpec): Promise<string | undefined>
  /** Must run `verify` once, and throw if the task can't count as completed. */
  onComplete(task: Task, owner: MemberSpec, verify: () => Promise<void>): Promise<string | undefined>
  /** The owner gave the task up, the lead took it, or the owner has stopped. Says where its partial work is. */
  onRelease(task: Task, owner: string, how: 'gaveUp' | 'taken' | 'gone'): Promise<string | undefined>
}

export interface Tasks {
  /** Whether the member has a task in progress. */
  isBusy(name: string): boolean
  /** Runs the list's own `verify`, if it has one, in the member's workspace. */
  verify(name: string): Promise<void>
  setWorkspaces(workspaces: Workspaces): void
}

export const tasksService: Service<Tasks> = { name: 'tasks' }

const LIMIT_MINUTES = 30

/** Runs a command from the config where a member runs, in the sandbox if there is one. Throws its output if it fails. */
export async function mustPass(
  swarm: Swarm,
  name: string,
  what: string,
  command: string,
  where: { cwd?: string; signal?: AbortSignal } = {},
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
