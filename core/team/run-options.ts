import * as z from 'zod'
import { options } from '../options.js'
import type { RunOptions } from '../plugin/team.js'

export const runOptions: z.ZodType<RunOptions> = options({
  approvals: z.enum(['ask', 'wait', 'deny']).optional(),
  stay: z.boolean().optional(),
  fresh: z.boolean().optional(),
  signal: z.instanceof(AbortSignal, { error: 'Expected an AbortSignal.' }).optional(),
  check: z.string().regex(/\S/, 'Expected a command.').optional(),
})
