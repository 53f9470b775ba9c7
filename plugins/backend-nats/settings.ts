import * as z from 'zod'
import { options, SwarmError, type Swarm } from '../../core/index.js'

export const KEY_VARIABLE = 'SWARM_CLUSTER_KEY'
const SHORTEST_KEY = 24

const text = z.string().min(1).optional()
export const settingsSchema = options({
  /** Such as `127.0.0.1:4222`. */
  servers: z.union([z.string().min(1), z.array(z.string().min(1)).min(1)]),
  user: text,
  pass: text,
  token: text,
  /** The path of a `.creds` file. */
  credsFile: text,
  /** Paths of PEM files. `{}` demands TLS with the system's authorities. */
  tls: options({ caFile: text, certFile: text, keyFile: text }).optional(),
})
export type Settings = z.output<typeof settingsSchema>

export function clusterKey({ system }: Swarm): string {
  const key = system.env[KEY_VARIABLE]?.trim() ?? ''
  if (key.length >= SHORTEST_KEY) return key
  throw new SwarmError(
    'CONFIG',
    `Set ${KEY_VARIABLE} to one secret of at least ${SHORTEST_KEY} characters, on the host and on every node. \`openssl rand -hex 32\` makes one.`,
  )
}
