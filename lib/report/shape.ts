import * as z from 'zod'
import { landingRecord } from '../landing-record.js'

const texts = z.array(z.string())

const usage = z.object({
  inputTokens: z.number(),
  cachedInputTokens: z.number(),
  outputTokens: z.number(),
  steps: z.number(),
  costUsd: z.number().optional(),
})

const task = z.object({
  id: z.string(),
  subject: z.string(),
  status: z.enum(['pending', 'in_progress', 'completed', 'failed']),
  owner: z.string().optional(),
  blockedBy: texts,
  note: z.string().optional(),
  /** What its landings changed. Empty for work that was done without a worktree. */
  files: texts,
  /** The commands that passed on it. */
  checks: texts,
  /** The user has taken its newest landing out. */
  undone: z.boolean(),
})

const landing = landingRecord.omit({ undoneAt: true }).extend({ undone: z.boolean() })

const refusal = z.object({
  member: z.string(),
  toolName: z.string(),
  description: z.string(),
  /** The rule or person that refused it. Absent if it was refused because nobody could be asked. */
  by: z.string().optional(),
  reason: z.string().optional(),
  /** The `allow` rules that would let it through. Empty if none can. */
  rules: texts,
  times: z.number(),
})

/** A run in a list of runs. */
export const runSummary = z.object({
  /** Counts a team's runs from 1, through `--fresh` too. */
  run: z.number(),
  goal: z.string().optional(),
  /** A `RunStatus`, or `running`, or `interrupted` if the host died before it could say. */
  status: z.enum(['done', 'stopped', 'failed', 'stalled', 'budget', 'needs_approval', 'running', 'interrupted']),
  startedAt: z.number(),
  /** When a member last read, said or did anything. */
  activeAt: z.number(),
  usage,
})

/** What the team's own files say of a run. */
export const runFacts = runSummary.extend({
  team: z.string(),
  /** The cause of the status. */
  reason: z.string().optional(),
  /** The lead's last words, whole. */
  answer: z.string(),
  /** The command of `--check`, if it passed. */
  check: z.string().optional(),
  /** The hash of the audit log's last entry. */
  auditHash: z.string().optional(),
  tasks: z.array(task),
  /** Oldest first, with a task or without. */
  landings: z.array(landing),
  refused: z.array(refusal),
  /** `(removed)` stands for those that have left the roster. */
  members: z.array(z.object({ name: z.string(), model: z.string().optional(), usage })),
})

const unmerged = z.object({
  branch: z.string(),
  /** Those of earlier runs too, and undos of what the user has. */
  landings: z.array(z.object({ id: z.string(), subject: z.string() })),
  files: texts,
})

/** `hidden` describes what no diff shows: ignored files, and work in nested repositories. */
const unlanded = z.object({ member: z.string(), files: texts, hidden: texts })

/** What `swarm report --json` prints. Its texts are as models wrote them, so a reader must escape them. */
export const report = runFacts.extend({
  /** An earlier run has no `running` host, nothing `pending`, `unlanded` or `unmerged`, and nothing `next`. */
  isCurrent: z.boolean(),
  running: z.boolean(),
  pending: z.array(z.object({ id: z.string(), member: z.string(), toolName: z.string(), description: z.string() })),
  unlanded: z.array(unlanded),
  /** Absent if nothing awaits merging. */
  unmerged: unmerged.optional(),
  /** The branches from `swarm merge --branch` that hold work which the user's checkout lacks. */
  branches: texts,
  /** What could not be found out, and why. */
  warnings: texts,
  earlier: z.array(runSummary),
  /** The most pressing first. */
  next: z.array(z.object({ command: z.string(), why: z.string() })),
})

export type Report = z.infer<typeof report>
export type RunFacts = z.infer<typeof runFacts>
export type RunSummary = z.infer<typeof runSummary>
export type ReportedTask = z.infer<typeof task>
export type ReportedLanding = z.infer<typeof landing>
export type Refusal = z.infer<typeof refusal>
export type Unmerged = z.infer<typeof unmerged>
export type Unlanded = z.infer<typeof unlanded>
