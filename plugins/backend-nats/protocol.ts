import { createRequire } from 'node:module'
import * as z from 'zod'
import type { Swarm } from '../../core/index.js'
import { pathOutside } from '../../lib/path-outside.js'

export const BEAT_MS = 1000
/** A node stops its members this long after it sent the last ping that was answered. */
export const LEASE_MS = 7000
/** A host gives a node up this long after its last ping came. The difference lets the node kill its commands. */
export const LOST_MS = 10_000

const identity = z.object({ version: z.string(), project: z.string(), plugins: z.string() })
type Identity = z.infer<typeof identity>

/** Announced by each host. */
export const hostBeacon = z.object({ id: z.string(), team: z.string(), identity })
const nodePaths = z.object({ root: z.string(), home: z.string(), team: z.string() })
/** Announced by each node that serves no host yet. Once it has heard of one that it fits, it offers that one a new wire. */
export const nodeBeacon = z.object({
  id: z.string(),
  offer: z.object({ host: z.string(), wire: z.string().length(36) }).optional(),
  /** What JetStream refuses it, which its wire therefore can't carry. */
  refusal: z.string().optional(),
  sentAt: z.number(),
  name: z.string(),
  capacity: z.int(),
  paths: nodePaths,
  identity,
})

/** A link joins the host to one member's runtime. */
export const wireMessage = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['ping', 'pong']), at: z.number() }),
  z.object({ type: z.enum(['open', 'close', 'closed']), link: z.int() }),
  z.object({ type: z.literal('frame'), link: z.int(), frame: z.unknown() }),
  z.object({ type: z.enum(['leaving', 'bye']) }),
])
export type WireMessage = z.infer<typeof wireMessage>

/** A project is known by its first commit and its place in the repo, which every full clone shares. */
export async function identityOf({ system, paths, config }: Swarm): Promise<Identity> {
  let project = ''
  const argv = ['sh', '-c', 'git rev-list --max-parents=0 --first-parent HEAD && git rev-parse --show-prefix']
  await system.run({
    argv,
    cwd: paths.root,
    env: { PATH: pathOutside(system, [paths.root]), HOME: system.env.HOME },
    signal: AbortSignal.timeout(60_000),
    onOutput: (text, stream) => void (project += stream === 'stdout' ? text : ''),
  })
  return {
    version: createRequire(import.meta.url)('swarmup/package.json').version,
    project: project || (config.name ?? ''),
    // `swarm mcp` adds a plugin that no config lists.
    plugins: config.plugins
      .map(({ name }) => name)
      .filter((name) => name !== 'lead-mcp')
      .join(', '),
  }
}

/** Why a node can't serve a host, and the fix. */
export function mismatch(host: Identity, node: Identity): string | undefined {
  if (host.project !== node.project) return "it is in another project. Start it in a full clone of the host's repo."
  if (host.version !== node.version)
    return `it runs swarmup ${node.version}, and the host runs ${host.version}. Install the same version on both.`
  // A sandbox that only the host's config has would contain nothing.
  if (host.plugins !== node.plugins)
    return "its config has other plugins than the host's. Pull the host's config, give it the host's policy if there is one, and start the node again."
  return undefined
}
