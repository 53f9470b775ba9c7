// The calls between a member and its relay.
import * as z from 'zod'

const paths = z.array(z.string())
const filesystem = z.object({ allowWrite: paths, denyWrite: paths, allowRead: paths, denyRead: paths })
export type Filesystem = z.infer<typeof filesystem>

/** The member's first call, `open`. `tmp` is the folder that commands see as /tmp, on Linux. */
export const openParams = z.object({
  filesystem,
  tmp: z.string(),
  allowDomains: z.array(z.string()),
  /** Whether commands may make Unix sockets, and on macOS listen on localhost. */
  mayListen: z.boolean(),
})
export type OpenParams = z.infer<typeof openParams>

/** The result of `open` on Linux: the words to put before a folder and a command, and the variables to add. */
export const entrance = z.object({ argv: z.array(z.string()), env: z.record(z.string(), z.string()) })
export type Entrance = z.infer<typeof entrance>

/** The member's call `wrap`, on macOS. Its result is a shell line that runs the script in the sandbox. */
export const wrapParams = z.object({ script: z.string() })

/** The relay's call, `connect`. Its result says whether the command may. */
export const connectParams = z.object({ host: z.string(), port: z.number().optional() })
