import { join } from 'node:path'
import * as z from 'zod'

/** The name of the store, in the team's folder, that says where the host listens. */
export const ADDRESS = 'control'
export const address = z.object({ pid: z.int(), folder: z.string() })
export const socketPath = (folder: string): string => join(folder, 'host')

/** A call that the host answers at once, whatever else it is waiting for. */
export const ALIVE = '(alive)'

export const call = z.object({ id: z.int(), method: z.string(), params: z.unknown().optional() })

/** The reply to the call with that `id`, or an `event` for a watcher. */
export const hostFrame = z.object({
  id: z.int().optional(),
  result: z.unknown().optional(),
  error: z.object({ code: z.string(), message: z.string() }).optional(),
  event: z.looseObject({ type: z.string() }).optional(),
})
export type HostFrame = z.infer<typeof hostFrame>
