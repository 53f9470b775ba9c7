import * as z from 'zod'
import { options } from '../options.js'

/** How one `run` goes. */
export interface RunOptions {
  /** What becomes of a call that needs a person. `ask` and `wait` queue it, and `deny`, the default, refuses it. */
  approvals?: 'ask' | 'wait' | 'deny'
  /** Whether the host goes on when the team is quiet. Default: `false`. */
  stay?: boolean
  /** Forgets histories, mail and tasks first. */
  fresh?: boolean
  /** Stops the team, resumably, when it aborts. `run` then resolves with the status `stopped`. */
  signal?: AbortSignal
  /** A shell command that must pass when the team is quiet. The lead gets one chance to have a failure mended. */
  check?: string
}

export const runOptions: z.ZodType<RunOptions> = options({
  approvals: z.enum(['ask', 'wait', 'deny']).optional(),
  stay: z.boolean().optional(),
  fresh: z.boolean().optional(),
  signal: z.instanceof(AbortSignal, { error: 'Expected an AbortSignal.' }).optional(),
  check: z.string().regex(/\S/, 'Expected a command.').optional(),
})
