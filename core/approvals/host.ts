import type { Hooks } from '../plugin/hook-types.js'
import type { Tool } from '../plugin/tool.js'
import type { DeniedCall, EventBody } from '../shapes/events.js'
import type { Message, Outgoing } from '../shapes/message.js'
import type { Mode } from '../shapes/mode.js'
import type { AuditStamp } from '../shapes/request.js'
import type { MemberSpec } from '../shapes/spec.js'
import type { Chain } from '../store/chain.js'
import type { Disk } from '../store/disk.js'
import type { TeamPaths } from '../store/layout.js'
import type { Store } from '../store/log.js'

/** What approvals need to know of a member. */
export interface Requester {
  spec: MemberSpec
  record: { mode: Mode }
  /** Has a `turn` while one is under way, or was cut off. */
  progress: { turn?: object }
  /** Its calls that have no result yet, by id. */
  openCalls: ReadonlyMap<string, { began: boolean }>
}

/** What it takes to decide on a call and record that. */
export interface PolicyHost {
  /** The team's name. */
  name: string
  hooks: Hooks
  tools: ReadonlyMap<string, Tool>
  audit: Chain
  auditStamp: AuditStamp
  emit(event: EventBody): void
}

/** What the queue needs as well. */
export interface QueueHost<Member extends Requester> extends PolicyHost {
  disk: Disk
  paths: TeamPaths
  config: { approvalTimeout?: number }
  options: { approvals: 'ask' | 'wait' | 'deny' }
  /** By `nameKey`. */
  members: ReadonlyMap<string, Member>
  denied: Store<DeniedCall>
  post: { deliver(mail: Outgoing): Message }
  /** Runs work that nobody awaits. Its failure ends the team. */
  guard(work: () => unknown): void
}

/** Shows the member as waiting until `wait` settles. */
export type WhileWaiting<Member> = <T>(member: Member, on: 'person' | 'lead', wait: Promise<T>) => Promise<T>
