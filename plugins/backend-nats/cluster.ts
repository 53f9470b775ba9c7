import { setTimeout as sleep } from 'node:timers/promises'
import type { Backend, Lifetime, Swarm } from '../../core/index.js'
import { openBroker } from './broker.js'
import { BEAT_MS, identityOf, mismatch, nodeBeacon } from './protocol.js'
import { acceptNode, type RemoteNode } from './remote-node.js'
import { KEY_VARIABLE, type Settings } from './settings.js'
import { wireOf } from './wire.js'

const NEEDS_NODE = 'needs a node with room: run `swarm node` in a clone of this project'

export type Cluster = Pick<Backend, 'start'>

/** The host's side: it finds nodes, and gives each member to the one with most room. */
export async function openCluster(swarm: Swarm, settings: Settings, { onClose }: Lifetime): Promise<Cluster> {
  const identity = await identityOf(swarm)
  const broker = await openBroker(swarm, settings)
  const nodes = new Map<string, RemoteNode>()
  /** Every wire that was ever taken up. None is taken twice, so what a lost node sends later counts for nothing. */
  const wires = new Set<string>()
  const waiting = new Set<(node: RemoteNode) => void>()
  const told = new Set<string>()
  const notice = (level: 'info' | 'warning', text: string): void => swarm.emit({ type: 'notice', level, text })
  const warnOnce = (text: string): void => {
    if (told.has(text)) return
    told.add(text)
    notice('warning', text)
  }
  const announce = (): void => broker.announce('hosts', { id: broker.id, team: swarm.name, identity })
  let placing: NodeJS.Timeout | undefined

  function place(): void {
    for (const start of waiting) {
      const [node] = [...nodes.values()].filter((each) => each.load() < 1).toSorted((a, b) => a.load() - b.load())
      if (!node) return
      waiting.delete(start)
      start(node)
    }
  }

  broker.onRefusal(warnOnce)
  broker.onPost((piece) => nodes.get(wireOf(piece))?.receive(piece))
  broker.onAnnounce('nodes', (value) => {
    const node = nodeBeacon.safeParse(value).data
    if (!node) return warnOnce(`A node on this broker has another ${KEY_VARIABLE}. To use it, give it the host's.`)
    const problem = mismatch(identity, node.identity)
    if (problem) return warnOnce(`Node ${node.name} can't serve this team: ${problem}`)
    const { host, wire } = node.offer ?? {}
    if (!wire || host !== broker.id) return
    if (node.refusal) warnOnce(`Node ${node.name}: ${node.refusal}`)
    if (wires.has(wire)) return
    wires.add(wire)
    const onLost = (why: string): void => {
      nodes.delete(wire)
      notice('warning', why)
    }
    nodes.set(wire, acceptNode(swarm, broker, { ...node, wire }, { onRoom: place, onLost }))
    notice('info', `Node ${node.name} has joined, with room for ${node.capacity}.`)
    // Nodes that answer the same call share the members.
    placing ??= setTimeout(() => {
      placing = undefined
      place()
    }, BEAT_MS / 5)
  })
  const beat = setInterval(announce, BEAT_MS)
  announce()
  onClose(async () => {
    clearInterval(beat)
    await Promise.race([
      Promise.all([...nodes.values()].map((node) => node.dismiss())),
      sleep(BEAT_MS, undefined, { ref: false }),
    ])
    await broker.close()
  })

  return {
    start: (member, signal, waitsFor) =>
      new Promise((resolve, reject) => {
        signal.throwIfAborted()
        const late = setTimeout(() => {
          waitsFor(NEEDS_NODE)
          swarm.emit({ type: 'notice', level: 'warning', member: member.name, text: NEEDS_NODE })
        }, BEAT_MS)
        const start = (node: RemoteNode): void => {
          clearTimeout(late)
          resolve(node.start(member))
        }
        signal.addEventListener('abort', () => {
          clearTimeout(late)
          waiting.delete(start)
          reject(signal.reason)
        })
        waiting.add(start)
        if (!placing) place()
      }),
  }
}
