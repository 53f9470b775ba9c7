// The calls between a member and its relay.
import * as z from 'zod'

const paths = z.array(z.string())
const filesystem = z.object({ allowWrite: paths, denyWrite: paths, allowRead: paths, denyRead: paths })
export type Filesystem = z.infer<typeof filesystem>

/** The member's call, `wrap`. Its result is a shell line that runs the script in the sandbox. */
export const wrapParams = z.object({ script: z.string(), filesystem })

/** The relay's call, `connect`. Its result says whether the command may. */
export const connectParams = z.object({ host: z.string(), port: z.number().optional() })
