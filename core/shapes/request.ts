import { randomBytes } from 'node:crypto'
import * as z from 'zod'
import { mode } from './mode.js'
import { roots } from './spec.js'

export const access = z.enum(['read', 'edit', 'other', 'none'])
export type Access = z.infer<typeof access>

/** One simple command of a shell line. */
export const parsedCommand = z.object({ argv: z.array(z.string()), text: z.string() })

/** What is known of a call where the member runs, before anyone decides on it. */
export const inspection = z.object({
  kind: z.enum(['permission', 'sandbox_permission', 'plan_approval']),
  /** A plugin's own name for this sort of request, such as `deploy`. */
  topic: z.string().min(1).max(100).optional(),
  toolName: z.string(),
  toolUseId: z.string(),
  description: z.string(),
  input: z.record(z.string(), z.unknown()),
  access,
  /** Absolute, with `..` and symlinks resolved. */
  paths: z.array(z.string()),
  /** Every command of a shell line, those in substitutions too. */
  commands: z.array(parsedCommand),
  /** Why it is not known what the call would do. No mode or rule allows such a call. */
  doubt: z.string().optional(),
  /** Whatever else `onInspect` taps found, each under its plugin's name. */
  facts: z.record(z.string(), z.unknown()).optional(),
})
export type Inspection = z.infer<typeof inspection>

/** What a person is shown beside a request. */
export const question = z.object({
  /** Why it is asked. */
  reason: z.string().optional(),
  /** The plugin whose `ask` brought it here. Absent if every plugin was silent. */
  askedBy: z.string().optional(),
  /** The rules that "always" would add. Without any, "always" is not offered. */
  rules: z.array(z.string()).optional(),
  /** More to read, such as a diff or a plan. */
  detail: z.string().optional(),
})
export type Question = z.infer<typeof question>

export const answer = z.object({
  approved: z.boolean(),
  /** Who answered. */
  by: z.string().min(1),
  /** Also adds the request's `rules`. */
  always: z.boolean().optional(),
  reason: z.string().optional(),
})
export type Answer = z.infer<typeof answer>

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
  /** Set under `swarm policy`: nothing will run, so a tap should have no side effects. */
  dryRun: z.boolean().optional(),
  ...question.shape,
  /** Set if the lead may answer, as well as a person. */
  forLead: z.boolean().optional(),
  answer: answer.optional(),
})
export type PermissionRequest = z.infer<typeof permissionRequest>

const behavior = z.enum(['allow', 'ask', 'deny'])

/** A plugin's answer. `rule` says which of its rules it went by. */
export const verdict = z.strictObject({ behavior, reason: z.string().optional(), rule: z.string().optional() })
export type Verdict = z.infer<typeof verdict>

export const decision = z.object({
  behavior,
  /** The plugin and its rule, or the person. */
  decidedBy: z.string(),
  reason: z.string().optional(),
  /** Set if the policy's answer was to ask, whatever came of that. */
  asked: z.boolean().optional(),
})
export type Decision = z.infer<typeof decision>

export const auditEntry = permissionRequest.extend({ ...decision.shape, decidedAt: z.number() })
export type AuditEntry = z.infer<typeof auditEntry>

const prefix = randomBytes(3).toString('hex')
let count = 0

export const newRequestId = (): string => `perm-${Date.now()}-${prefix}${(count++).toString(36)}`
