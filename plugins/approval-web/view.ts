// What the host sends to the page. Both sides compile this file, so it imports nothing.

export interface Spend {
  inputTokens: number
  cachedInputTokens: number
  outputTokens: number
  steps: number
  costUsd?: number
}

export interface MemberRow {
  name: string
  color: string
  state: string
  detail?: string
  usage: Spend
}

export interface RequestRow {
  id: string
  member: string
  toolName: string
  topic?: string
  summary: string
  /** Such as "approved by ada". Absent while it is pending. */
  outcome?: string
  /** Who has answered so far, and what it still needs: a line each. */
  soFar: string[]
}

export interface RequestText {
  kind: 'command' | 'diff' | 'plan'
  text: string
  cwd: string
  reason?: string
  rules: string[]
  similarRules: string[]
  /** Whether a rule could settle it. */
  isGrantable: boolean
  /** The member's plan before this one, in this run. */
  previous?: string
}

export interface FeedRow {
  number?: number
  at: number
  member?: string
  text: string
  tone?: string
}

export interface TaskRow {
  id: string
  subject: string
  status: string
  owner?: string
  blockedBy: string[]
}

/** Each message of the stream holds the keys that have changed. */
export interface View {
  team: { name: string; goal?: string; usage: Spend; refusesRequests: boolean; running: boolean }
  members: MemberRow[]
  pending: RequestRow[]
  answered: RequestRow[]
  feed: FeedRow[]
  board: { total: number; completed: number; tasks: TaskRow[] }
}

export interface Timeline {
  now: number
  /** A state lasts until the next one. */
  lanes: { name: string; changes: { at: number; state: string }[] }[]
}

export interface AuditPage {
  matches: number
  /** Newest first. */
  rows: { at: number; behavior: string; member: string; call: string; by: string; rule?: string; reason?: string }[]
}

/** Replies that a tab keeps, by path, for when the host has gone. They come with its last view. */
export type LastReplies = Record<string, unknown>
