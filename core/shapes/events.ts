import type { AuditEntry, PermissionRequest } from './request.js'
import type { Mode } from './mode.js'
import type { Message } from './message.js'
import type { RunStatus } from './run-status.js'
import type { Usage } from './usage.js'

export type MemberState = 'starting' | 'working' | 'waiting' | 'idle' | 'stopped' | 'failed'

export interface MemberStatus {
  name: string
  agentId: string
  state: MemberState
  mode: Mode
  backendType: string
  /** The process that runs it. Absent when none does. */
  pid?: number
  /** The other machine that runs it. */
  node?: string
  usage: Usage
  color: string
  model?: string
  /** What it is doing, or why it stopped or failed. */
  detail?: string
}

/** A plugin's part of the status. */
export interface StatusSection {
  /** For people, and for a model whose history was summarised. */
  text: string
  data?: unknown
}

export interface TeamStatus {
  team: string
  running: boolean
  goal?: string
  /** How the run stood when it was last quiet or its host ended. */
  status?: RunStatus
  members: MemberStatus[]
  usage: Usage
  sections: Record<string, StatusSection>
}

/** A call that was refused because nobody was there to ask. */
export interface DeniedCall {
  member: string
  toolName: string
  description: string
  reason?: string
  /** The `allow` rules that would let it through. Empty if none can. */
  rules: string[]
}

export interface Result {
  type: 'result'
  status: RunStatus
  /** The lead's last words. */
  text: string
  /** Why the status is not `done`. */
  reason?: string
  usage: Usage
  members: MemberStatus[]
  denied: DeniedCall[]
}

/** `member` is a name, but in `member_changed`. */
export type EventBody =
  | { type: 'started'; team: string; goal?: string; resumed: boolean; members: MemberStatus[] }
  /** It joined, or its state, mode or process changed. */
  | { type: 'member_changed'; member: MemberStatus }
  | { type: 'member_removed'; member: string }
  | { type: 'turn_start' | 'turn_end' | 'step_start'; member: string }
  | { type: 'step_end'; member: string; usage?: Usage; error?: string; retryMs?: number }
  /** `text_delta` streams what `text` then gives whole. */
  | { type: 'text' | 'text_delta'; member: string; text: string }
  | { type: 'tool_start'; member: string; callId: string; toolName: string; description: string }
  | {
      type: 'tool_end'
      member: string
      callId: string
      toolName: string
      input: unknown
      text: string
      isError: boolean
    }
  | { type: 'message'; message: Message }
  /** A request joined the queue, or left it. */
  | { type: 'approval'; request: PermissionRequest }
  | { type: 'decision'; entry: AuditEntry }
  | { type: 'notice'; level: 'info' | 'warning'; text: string; member?: string }
  /** Nobody can move, in a team that stays. */
  | { type: 'quiet'; status: RunStatus; reason?: string }
  | { type: 'plugin'; plugin: string; data: unknown }
  | Result

export type SwarmEvent = EventBody & { at: number }
