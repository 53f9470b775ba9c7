import * as z from 'zod'
import { mode } from '../shapes/mode.js'
import type { Same } from '../shapes/same.js'
import type { MemoryEntry, PlanVerdict, Quiet, TurnEnd } from './hook-types.js'

// What taps may return, where no stored shape says so already.

export const planVerdict = z.strictObject({
  approved: z.boolean(),
  feedback: z.string().optional(),
  permissionMode: mode.optional(),
})
true satisfies Same<z.output<typeof planVerdict>, PlanVerdict>

export const memoryEntry = z.strictObject({
  type: z.enum(['user', 'feedback', 'project', 'reference']),
  scope: z.enum(['personal', 'team']),
  name: z.string(),
  description: z.string(),
  content: z.string(),
  author: z.string(),
})
true satisfies Same<z.output<typeof memoryEntry>, MemoryEntry>

export const turnEnd = z.strictObject({
  text: z.string(),
  report: z
    .strictObject({
      type: z.enum(['report', 'task_notification']),
      text: z.string(),
      delivery: z.enum(['wake', 'later', 'silent']),
    })
    .optional(),
})
true satisfies Same<z.output<typeof turnEnd>, TurnEnd>

const owed = z.strictObject({
  member: z.string(),
  what: z.string(),
  reminder: z.string().optional(),
  needsApproval: z.boolean().optional(),
  waiting: z.array(z.string()).optional(),
})

export const quiet = z.strictObject({
  owed: z.array(owed),
  check: z.strictObject({ passed: z.boolean(), reason: z.string().optional() }).optional(),
})
true satisfies Same<z.output<typeof quiet>, Quiet>
