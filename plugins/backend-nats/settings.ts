import * as z from 'zod'
import { options, SwarmError, type Swarm } from '../../core/index.js'

export const KEY_VARIABLE = 'SWARM_CLUSTER_KEY'
const SHORTEST_KEY = 24

const text = z.string().min(1).optional()
// The NATS client drops an address's scheme and credentials without a word.
const address = z
  .string()
  .trim()
  .min(1)
  .refine((given) => !given.includes('@'), 'Give credentials in `user` and `pass`, or `token`, not in the address.')
  .refine(
    (given) => !given.replace(/^(nats|tls):\/\//i, '').includes('://'),
    'Write an address as host:port, nats://host:port or tls://host:port.',
  )
export const settingsSchema = options({
  /** Such as `127.0.0.1:4222`. One that starts with `tls://` demands TLS of them all. */
  servers: z.union([address, z.array(address).min(1)]),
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
