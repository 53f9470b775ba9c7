// The one view of a team that both UIs draw. The page compiles this file too, so it imports nothing.
// Texts are as models wrote them, less secrets. A UI must show them as text.

export interface Spend {
  inputTokens: number
  cachedInputTokens: number
  outputTokens: number
  steps: number
  /** Absent if the model has no price. */
  costUsd?: number
}

export interface MemberRow {
  name: string
  color: string
  /** `starting`, `working`, `waiting`, `idle`, `stopped` or `failed`. */
  state: string
  /** What it is doing, or why it failed. */
  detail?: string
  mode?: string
  usage: Spend
}

export interface RequestRow {
  id: string
  member: string
  toolName: string
  topic?: string
  summary: string
  /** The lead is to answer it, so it does not wait for a person. */
  forLead?: boolean
  /** Such as "approved by ada", or "withdrawn". Absent while it is pending. */
  outcome?: string
  /** Who has answered so far, and what it still needs: a line each. */
  soFar: string[]
}

/** One thing that happened, in the feed or in a member's history. A call and its result are one item. */
export interface Item {
  /** Stays the same when the item changes, as when a call gets its result. */
  key: string
  at: number
  /** Who said, sent or did it. Absent for the host's own notices. */
  member?: string
  /** The text of `say`, `mail` and `summary` is Markdown. */
  kind: 'say' | 'mail' | 'call' | 'notice' | 'summary'
  /** For a call, its command or what it acts on. Paths are relative to the member's folder. */
  text: string
  tone?: 'quiet' | 'warning' | 'failure'
  /** Who mail is for. */
  to?: string
  tool?: string
  /** What a call changed in a file, as a unified diff. Each hunk counts its lines from 1, not from the file's start. */
  diff?: string
  /** Absent until the call ends. The feed keeps only the end of a failure, and history all of any result. */
  result?: { text: string; isError: boolean }
  /** The member's history has more of it. */
  isCut?: boolean
}

/** A page of a member's history, oldest first. */
export interface HistoryPart {
  items: Item[]
  /** Reads the page before this one. Absent at the start. */
  before?: number
}

/** `stuck` is blocked by a task that failed, directly or through others. */
export type Stage = 'failed' | 'stuck' | 'in_progress' | 'ready' | 'blocked' | 'completed' | 'undone'

export interface TaskRow {
  id: string
  subject: string
  status: string
  stage: Stage
  owner?: string
  blockedBy: string[]
  /** Those of `blockedBy` that are not completed. */
  waitsFor: string[]
  /** Why it failed, or what was done. */
  note?: string
}

export interface TeamView {
  team: {
    name: string
    goal?: string
    usage: Spend
    refusesRequests: boolean
    /** A host runs it, so it can be answered and steered. */
    running: boolean
    /** Absent while the run is under way. `status` is a `RunStatus`, or `interrupted`. */
    outcome?: { status: string; reason?: string }
  }
  members: MemberRow[]
  pending: RequestRow[]
  /** The latest, oldest first. */
  answered: RequestRow[]
  /** The latest, oldest first, with those from before this host started. */
  feed: Item[]
  board: { total: number; completed: number; tasks: TaskRow[] }
}
