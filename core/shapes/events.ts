import type { AuditEntry, PermissionRequest } from './request.js'
import type { Mode } from './mode.js'
import type { Message } from './message.js'
import type { RunStatus } from './run-status.js'
import type { Usage } from './usage.js'

/** `waiting` means for an answer from a person or the lead. `idle` is between turns. */
export type MemberState = 'starting' | 'working' | 'waiting' | 'idle' | 'stopped' | 'failed'

/** A member at one moment. */
export interface MemberStatus {
  name: string
  /** `NAME@TEAM`. */
  agentId: string
  state: MemberState
  mode: Mode
  /** The name of its backend. */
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
  /** For programs, as JSON. */
  data?: unknown
}

/** What `swarm status` shows. */
export interface TeamStatus {
  team: string
  /** Whether a host is running the team. */
  running: boolean
  goal?: string
  /** How the run stood when it was last quiet or its host ended. */
  status?: RunStatus
  members: MemberStatus[]
  usage: Usage
  /** What plugins add, each under the name that it was added with. */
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

/** How a run ended. It is the last event too. */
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
  /** The hash of the audit log's last entry, for `swarm audit --verify --expect`. Absent if it has none. */
  auditHash?: string
}

export interface StartedEvent {
  type: 'started'
  team: string
  goal?: string
  /** An earlier host began this run. */
  resumed: boolean
  members: MemberStatus[]
}

/** A member joined, or its state, mode or process changed. In every other event, `member` is a name. */
export interface MemberChangedEvent {
  type: 'member_changed'
  member: MemberStatus
}

export interface MemberRemovedEvent {
  type: 'member_removed'
  member: string
}

/** A turn began or ended, or a step began. A step is one model call. */
export interface TurnEvent {
  type: 'turn_start' | 'turn_end' | 'step_start'
  member: string
}

export interface StepEndEvent {
  type: 'step_end'
  member: string
  usage?: Usage
  /** Why the model call failed. */
  error?: string
  /** How long until it is tried again. */
  retryMs?: number
}

/** `text_delta` streams what `text` then gives whole. */
export interface TextEvent {
  type: 'text' | 'text_delta'
  member: string
  text: string
}

export interface ToolStartEvent {
  type: 'tool_start'
  member: string
  callId: string
  toolName: string
  /** The call in a line, for people. */
  description: string
}

export interface ToolEndEvent {
  type: 'tool_end'
  member: string
  callId: string
  toolName: string
  input: unknown
  /** The result. */
  text: string
  isError: boolean
}

/** Mail reached an inbox. */
export interface MailEvent {
  type: 'message'
  message: Message
}

/** A request joined the queue, or left it. */
export interface ApprovalEvent {
  type: 'approval'
  request: PermissionRequest
}

/** A policy held an answer, so the request still waits. It has new `answers` and `needs`. */
export interface AnswerHeldEvent {
  type: 'answer_held'
  request: PermissionRequest
}

/** A request was decided, and that is in the audit log. */
export interface DecisionEvent {
  type: 'decision'
  entry: AuditEntry
}

/** Something for the user to read. */
export interface NoticeEvent {
  type: 'notice'
  level: 'info' | 'warning'
  text: string
  member?: string
}

/** Nobody can move, in a team that stays. */
export interface QuietEvent {
  type: 'quiet'
  status: RunStatus
  reason?: string
}

/** A plugin's own event. */
export interface PluginEvent {
  type: 'plugin'
  plugin: string
  data: unknown
}

/** An event before the host has given it a time. */
export type EventBody =
  | StartedEvent
  | MemberChangedEvent
  | MemberRemovedEvent
  | TurnEvent
  | StepEndEvent
  | TextEvent
  | ToolStartEvent
  | ToolEndEvent
  | MailEvent
  | ApprovalEvent
  | AnswerHeldEvent
  | DecisionEvent
  | NoticeEvent
  | QuietEvent
  | PluginEvent
  | Result

/** Something that happened in a team. `at` is milliseconds since 1970. */
export type SwarmEvent = EventBody & { at: number }
