import type { MemberSpec, Service } from '../../core/index.js'
import type { Task } from '../task.js'

/** What a plugin that holds members' work is told of a task. */
export interface TaskRef {
  id: string
  subject: string
}

/** What a UI is told of a task. */
export interface ListedTask extends TaskRef {
  status: Task['status']
  owner?: string
  blockedBy: string[]
  note?: string
  undone?: boolean
}

/** A task that is being completed. */
export interface Completion extends TaskRef {
  /** The note that came with the completion. */
  account?: string
  /** The commands that `verify` runs. */
  checks: string[]
}

/** What holds members' work apart, if anything does. */
export interface Workspaces {
  /** May return something to tell the member. */
  onClaim(member: MemberSpec): Promise<string | undefined>
  /** Must run `verify` once, and throw if the task can't count as completed. */
  onComplete(task: Completion, owner: MemberSpec, verify: () => Promise<void>): Promise<string | undefined>
  /** The owner gave the task up, the lead took it, or the owner has stopped. Says where its partial work is. */
  onRelease(task: TaskRef, owner: string, how: 'gaveUp' | 'taken' | 'gone'): Promise<string | undefined>
}

export interface Tasks {
  /** Every task of the running team. The status has only the latest. */
  list(): ListedTask[]
  /** Whether the member has a task in progress. */
  isBusy(name: string): boolean
  /** That task. Of several, the one that is being completed. */
  heldBy(name: string): TaskRef | undefined
  /** Whether a command must pass before the task is completed, or, with no id, whether the list has its own. */
  hasVerify(id?: string): boolean
  /** Runs the list's own `verify`, if it has one, in the member's workspace. */
  verify(name: string): Promise<void>
  /** That command. */
  listCheck?: string
  /** The status of a task, if the list has it. Like `markUndone`, it works on a stopped team too. */
  statusOf(id: string): string | undefined
  /** Notes that the user took a completed task's work out again. It stays completed, so nobody gets it again. */
  markUndone(task: TaskRef): void
  setWorkspaces(workspaces: Workspaces): void
}

export const tasksService: Service<Tasks> = { name: 'tasks' }
