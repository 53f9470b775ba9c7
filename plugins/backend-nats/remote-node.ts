import { join, relative } from 'node:path'
import type * as z from 'zod'
import { isInside, type MemberSpec, type RunningMember, type Swarm } from '../../core/index.js'
import type { Broker } from './broker.js'
import { createLinks, type Links } from './links.js'
import { BEAT_MS, LOST_MS, type nodeBeacon } from './protocol.js'

/** A node, as its host sees it. */
export interface RemoteNode extends Pick<Links, 'receive'> {
  /** The share of its capacity that is taken. One that has fallen silent counts as full. */
  load(): number
  start(member: MemberSpec): RunningMember
  /** Tells it that the team has ended. */
  dismiss(): Promise<void>
}

interface Listeners {
  onRoom(): void
  onLost(why: string): void
}

export function acceptNode(
  swarm: Swarm,
  broker: Broker,
  node: z.infer<typeof nodeBeacon> & { wire: string },
  { onRoom, onLost }: Listeners,
): RemoteNode {
  const exits = new Map<number, (detail: string) => void>()
  let lastLink = 0
  let isLeaving = false
  let heardAt = performance.now()
  const silence = setTimeout(() => lose(`Node ${node.name} stopped answering.`), LOST_MS)

  function lose(why: string): void {
    clearTimeout(silence)
    links.cut()
    onLost(why)
    for (const exit of exits.values()) exit(why)
    links.closeAll()
  }

  const links = createLinks(swarm, broker, { wire: node.wire, to: node.id }, (message) => {
    if (message.type === 'ping') {
      silence.refresh()
      heardAt = performance.now()
      links.send({ type: 'pong', at: message.at })
      onRoom()
    }
    if (message.type === 'leaving') isLeaving = true
    if (message.type === 'bye') lose(`Node ${node.name} was stopped.`)
    if (message.type !== 'closed') return
    exits.get(message.link)?.(isLeaving ? `Node ${node.name} was stopped.` : `It ended on node ${node.name}.`)
    exits.delete(message.link)
    onRoom()
  })
  links.send({ type: 'pong', at: node.sentAt })

  /** The most specific folder wins, since the state may lie in the project. */
  function there(path: string): string {
    const [key] = (['team', 'home', 'root'] as const)
      .filter((each) => isInside(swarm.paths[each], path))
      .toSorted((a, b) => swarm.paths[b].length - swarm.paths[a].length)
    return key ? join(node.paths[key], relative(swarm.paths[key], path)) : path
  }

  return {
    receive: links.receive,
    load: () => (isLeaving || performance.now() - heardAt > 3 * BEAT_MS ? 1 : exits.size / node.capacity),
    start({ cwd, roots, worktreePath }) {
      const link = ++lastLink
      const channel = links.channel(link)
      const exited = new Promise<Awaited<RunningMember['exited']>>((resolve) =>
        exits.set(link, (detail) => resolve({ how: 'crashed', detail })),
      )
      links.send({ type: 'open', link })
      return {
        channel,
        exited,
        place: {
          node: node.name,
          cwd: there(cwd),
          roots: { read: roots.read.map(there), write: roots.write.map(there) },
          worktreePath: worktreePath && there(worktreePath),
        },
        // Only once the node says that it is gone, or is itself given up, may the member start elsewhere.
        kill: async () => {
          channel.close()
          await exited
        },
      }
    },
    async dismiss() {
      clearTimeout(silence)
      links.send({ type: 'bye' })
      await links.flushed()
    },
  }
}
