import * as z from 'zod'

/** From the strictest to the loosest. */
export const MODES = ['plan', 'readOnly', 'default', 'acceptEdits', 'bypassPermissions'] as const

/** What a member may do without asking. */
export type Mode = (typeof MODES)[number]
export const mode = z.enum(MODES)
