import type { Message } from '../shapes/message.js'
import type { ToolResult } from '../shapes/entry.js'
import type { MemberSpec } from '../shapes/spec.js'

export interface AgentContext {
  member: MemberSpec
  /** The mail that woke the member. */
  mail: Message[]
  /** An earlier host ended during this turn, so the function may have done part of its work on this mail. */
  resumed: boolean
  signal: AbortSignal
  /** Calls one of the member's tools, under the same approvals as a model. */
  call(tool: string, input?: Record<string, unknown>): Promise<ToolResult>
  /** Waits for the next message that matches. Other mail stays unread. */
  receive(matches?: (message: Message) => boolean, signal?: AbortSignal): Promise<Message>
}

/** A member that needs no model. It is called once a turn, and returns its closing text. */
export type AgentFunction = (context: AgentContext) => Promise<string | void> | string | void
