import type { MemberSpec, Swarm } from '../../core/index.js'
import type { Workspaces } from '../../lib/services/tasks.js'
import type { Task } from '../../lib/task.js'
import type { Board } from './board.js'

/** The open task list, and what every action on it needs. */
export interface TaskContext {
  swarm: Swarm
  board: Board
  workspaces?: Workspaces
  /** Tasks whose completion or release is under way. Nothing else may change them. */
  settling: Set<string>
  /** The config's check for a task. A model's own runs after it, never in its place. */
  verifyOf(task: Task): string | undefined
  /** The host ending is not a member stopping: tasks keep their owners. */
  isEnding(): boolean
  /** Call after each change. */
  changed(): void
}

export function checkChangeable({ settling }: TaskContext, member: MemberSpec, { id, owner }: Task): void {
  if (owner && owner !== member.name && !member.isLead)
    throw new Error(`Task ${id} belongs to ${owner}. Only its owner or the lead can change it.`)
  if (settling.has(id)) throw new Error(`Task ${id} is being checked or released. Try again later.`)
}

/** The reader may have stopped meanwhile, and then there is nobody to tell. */
export const tell = (swarm: Swarm, to: string, text: string): Promise<unknown> =>
  swarm.send({ to, text }).catch(() => {})
