// The lines of JSON between a member and its relay.
import * as z from 'zod'

const paths = z.array(z.string())
const filesystem = z.object({ allowWrite: paths, denyWrite: paths, allowRead: paths, denyRead: paths })
export type Filesystem = z.infer<typeof filesystem>

export const toRelay = z.discriminatedUnion('type', [
  z.object({ type: z.literal('wrap'), script: z.string(), filesystem }),
  z.object({ type: z.literal('answer'), id: z.number(), allowed: z.boolean() }),
])
export type ToRelay = z.infer<typeof toRelay>

export const fromRelay = z.discriminatedUnion('type', [
  z.object({ type: z.literal('wrapped'), line: z.string() }),
  z.object({ type: z.literal('connect'), id: z.number(), host: z.string(), port: z.number().optional() }),
])
export type FromRelay = z.infer<typeof fromRelay>
