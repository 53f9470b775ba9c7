import { randomBytes } from 'node:crypto'
import * as z from 'zod'
import { mode, type Mode } from './mode.js'
import type { Same } from './same.js'
import { roots, type MemberSpec } from './spec.js'

/** How the modes treat a call. A tool with `none` runs unless a rule or an `everyTool` tap objects. */
export type Access = 'read' | 'edit' | 'other' | 'none'

/** One simple command of a shell line. */
export interface ParsedCommand {
  /** The program and its arguments. */
  argv: string[]
  /** The command as it was written. */
  text: string
}

/** What is known of a call where the member runs, before anyone decides on it. */
export interface Inspection {
  /** A tool call, a command's wish to leave its sandbox, or a plan. For a sort of your own, set `topic`. */
  kind: 'permission' | 'sandbox_permission' | 'plan_approval'
  /** A plugin's own name for this sort of request, such as `deploy`. */
  topic?: string
  toolName: string
  /** The id of the call. */
  toolUseId: string
  /** The call in a line, for people. */
  description: string
  input: Record<string, unknown>
  access: Access
  /** Absolute, with `..` and symlinks resolved. */
  paths: string[]
  /** Every command of a shell line, those in substitutions too. */
  commands: ParsedCommand[]
  /** Why it is not known what the call would do. No mode or rule allows such a call. */
  doubt?: string
  /** Whatever else `onInspect` taps found, each under its plugin's name. */
  facts?: Record<string, unknown>
}

/** What a person is shown beside a request. */
export interface Question {
  /** Why it is asked. */
  reason?: string
  /** The plugin whose `ask` brought it here. Absent if every plugin was silent. */
  askedBy?: string
  /** The rules that "always" would add. Without any, "always" is not offered. */
  rules?: string[]
  /** Wider rules that a person may add instead, such as `Bash(node --test:*)`: a program and its verb. */
  similarRules?: string[]
  /** More to read, such as a diff or a plan. */
  detail?: string
}

/** The reply to a request in the queue. */
export interface Answer {
  approved: boolean
  /** Who answered. */
  by: string
  /** The way that it came: `terminal`, `web`, `library` or a plugin's name. The host sets it, whatever the sender says. */
  via?: string
  /** Also adds the request's `rules`. */
  always?: boolean
  /** With `always`: adds these instead, such as the request's `similarRules`. */
  rules?: string[]
  /** With `always`: the rules end after this many milliseconds. */
  forMs?: number
  /** The member is told this. */
  reason?: string
}

/** What came of an answer. */
export interface AnswerOutcome {
  /** `pending` means that an `onApprovalAnswer` tap wants more. */
  status: 'pending' | 'approved' | 'rejected'
  /** What that tap is waiting for. */
  reason?: string
}

/** A call, with who makes it and where. */
export interface PermissionRequest extends Inspection, Question {
  id: string
  /** The member's agent id. */
  workerId: string
  /** The member's name. */
  workerName: string
  teamName: string
  status: 'pending' | 'approved' | 'rejected'
  /** In milliseconds since 1970. */
  createdAt: number
  /** The member's mode when it asked. */
  mode: Mode
  /** The member's working folder. */
  cwd: string
  /** The member's workspace. */
  roots: MemberSpec['roots']
  /** Set under `swarm policy`, and for the files that a search found. Nothing will run, so a tap should have no side effects. */
  dryRun?: boolean
  /** Set if the lead may answer, as well as a person. */
  forLead?: boolean
  /** The answers that a policy held, oldest first: the latest of each name and way, without its grant. */
  answers?: Answer[]
  /** What the policy that held them still waits for. */
  needs?: string
  /** Set once it is answered. */
  answer?: Answer
}

/** One plugin's answer to `onPermissionRequest`. */
export interface Verdict {
  behavior: 'allow' | 'ask' | 'deny'
  reason?: string
  /** Which of the plugin's rules it went by. */
  rule?: string
  /** On an `ask`: a grant would settle it, so "always" is offered unless another plugin asks too. It still beats an `allow`. */
  grantable?: boolean
}

/** The outcome of a request. */
export interface Decision {
  behavior: 'allow' | 'ask' | 'deny'
  /** The plugin and its rule, or the person. */
  decidedBy: string
  reason?: string
  /** Set if the policy's answer was to ask, whatever came of that. */
  asked?: boolean
  /** Set if a person was asked and said no, as against a rule or a time limit. */
  refusedByPerson?: boolean
  /** What a person said as they approved it. The member gets it with the call's result. */
  remark?: string
}

/** What every entry of the audit log says of its circumstances. */
export interface AuditStamp {
  /** The run's number. `--fresh` counts from 1 again, and `runStartedAt` tells such runs apart. */
  run?: number
  runStartedAt?: number
  /** The project's commit when the host started. */
  commit?: string
  /** A digest of the policy in force. */
  policy?: string
}

/** Something for the audit log that decides no call. */
export interface AuditNote {
  /** What it is: `mode`, `grant`, `revocation`, `answer`, or a plugin's own word. */
  note: string
  /** Who did it. */
  by: string
  /** What happened, in a line. */
  description: string
  /** The same, for programs. */
  input?: Record<string, unknown>
}

/** A line of the audit log. */
export interface AuditEntry extends PermissionRequest, Decision, AuditStamp {
  /** In milliseconds since 1970. */
  decidedAt: number
  /** Set if the entry is an `AuditNote`, and so no decision on a call. */
  note?: string
  /** Its number in the chain, from 1. Entries from before the chain have none. */
  seq?: number
  /** The `hash` of the entry before. */
  prev?: string
  /** SHA-256 of the stored line, up to this field. */
  hash?: string
}

export const access = z.enum(['read', 'edit', 'other', 'none'])

export const inspection = z.object({
  kind: z.enum(['permission', 'sandbox_permission', 'plan_approval'], {
    error: 'Use "permission", "sandbox_permission" or "plan_approval". Name a sort of your own in `topic`.',
  }),
  topic: z.string().min(1).max(100).optional(),
  toolName: z.string(),
  toolUseId: z.string(),
  description: z.string(),
  input: z.record(z.string(), z.unknown()),
  access,
  paths: z.array(z.string()),
  commands: z.array(z.object({ argv: z.array(z.string()), text: z.string() })),
  doubt: z.string().optional(),
  facts: z.record(z.string(), z.unknown()).optional(),
})
true satisfies Same<z.output<typeof inspection>, Inspection>

export const question = z.object({
  reason: z.string().optional(),
  askedBy: z.string().optional(),
  rules: z.array(z.string()).optional(),
  similarRules: z.array(z.string()).optional(),
  detail: z.string().optional(),
})
true satisfies Same<z.output<typeof question>, Question>

export const answer = z.object({
  approved: z.boolean(),
  by: z.string().min(1),
  via: z.string().optional(),
  always: z.boolean().optional(),
  rules: z.array(z.string()).optional(),
  forMs: z.int().positive().max(1e13).optional(),
  reason: z.string().optional(),
})
true satisfies Same<z.output<typeof answer>, Answer>

export const permissionRequest = z.object({
  id: z.string().regex(/^[\w-]+$/),
  workerId: z.string(),
  workerName: z.string(),
  teamName: z.string(),
  ...inspection.shape,
  status: z.enum(['pending', 'approved', 'rejected']),
  createdAt: z.number(),
  mode,
  cwd: z.string(),
  roots,
  dryRun: z.boolean().optional(),
  ...question.shape,
  forLead: z.boolean().optional(),
  answers: z.array(answer).optional(),
  needs: z.string().optional(),
  answer: answer.optional(),
})
true satisfies Same<z.output<typeof permissionRequest>, PermissionRequest>

const behavior = z.enum(['allow', 'ask', 'deny'])

export const verdict = z.strictObject({
  behavior,
  reason: z.string().optional(),
  rule: z.string().optional(),
  grantable: z.boolean().optional(),
})
true satisfies Same<z.output<typeof verdict>, Verdict>

export const decision = z.object({
  behavior,
  decidedBy: z.string(),
  reason: z.string().optional(),
  asked: z.boolean().optional(),
  refusedByPerson: z.boolean().optional(),
  remark: z.string().optional(),
})
true satisfies Same<z.output<typeof decision>, Decision>

export const auditNote = z.strictObject({
  note: z.string().min(1).max(100),
  by: z.string(),
  description: z.string(),
  input: inspection.shape.input.optional(),
})
true satisfies Same<z.output<typeof auditNote>, AuditNote>

export const auditEntry = permissionRequest.extend({
  ...decision.shape,
  decidedAt: z.number(),
  note: z.string().optional(),
  run: z.number().optional(),
  runStartedAt: z.number().optional(),
  commit: z.string().optional(),
  policy: z.string().optional(),
  seq: z.number().optional(),
  prev: z.string().optional(),
  hash: z.string().optional(),
})
true satisfies Same<z.output<typeof auditEntry>, AuditEntry>

const prefix = randomBytes(3).toString('hex')
let count = 0

export const newRequestId = (): string => `perm-${Date.now()}-${prefix}${(count++).toString(36)}`
