// What the page reads beside the team's view. Both sides compile this file, so it imports nothing.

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
