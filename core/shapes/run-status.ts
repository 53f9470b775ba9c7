import * as z from 'zod'
import type { Same } from './same.js'

/** How a run stands when nobody can move, or its host ends. */
export type RunStatus = 'done' | 'stopped' | 'failed' | 'stalled' | 'budget' | 'needs_approval'

export const runStatus = z.enum(['done', 'stopped', 'failed', 'stalled', 'budget', 'needs_approval'])
true satisfies Same<z.output<typeof runStatus>, RunStatus>
