import { join } from 'node:path'
import * as z from 'zod'

/** The name of the store, in the team's folder, that says where the host listens. */
export const ADDRESS = 'control'
export const address = z.object({ pid: z.int(), folder: z.string() })
export const socketPath = (folder: string): string => join(folder, 'host')

/** A call that the host answers at once, whatever else it is waiting for. */
export const ALIVE = '(alive)'

/** What the host sends a watcher, between its replies. */
export const eventFrame = z.object({ event: z.looseObject({ type: z.string() }) })
