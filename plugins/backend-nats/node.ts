import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Swarm } from '../../core/index.js'
import { openBroker } from './broker.js'
import { createLinks, type Links } from './links.js'
import { BEAT_MS, hostBeacon, identityOf, LEASE_MS, mismatch, type WireMessage } from './protocol.js'
import { KEY_VARIABLE, type Settings } from './settings.js'
import { wireOf } from './wire.js'

export interface NodeOptions {
  name: string
  capacity: number
  signal: AbortSignal
  log(text: string): void
}

interface Service {
  host: string
  wire: string
  team: string
  links: Links
  leaseEnd: number
  /** Set once the host has answered. */
  isTaken?: boolean
}

/** Serves one host at a time, for as long as that host answers its pings. */
export async function runNode(
  swarm: Swarm,
  settings: Settings,
  { name, capacity, signal, log }: NodeOptions,
): Promise<void> {
  const identity = await identityOf(swarm)
  const broker = await openBroker(swarm, settings)
  const running = new Set<Promise<unknown>>()
  const told = new Set<string>()
  const tellOnce = (text: string): void => {
    if (told.has(text)) return
    told.add(text)
    log(text)
  }
  let service: Service | undefined

  function end(why: string): void {
    if (service?.isTaken) log(`${why} Its members here are stopped.`)
    service?.links.cut()
    service?.links.closeAll()
    service = undefined
  }

  function checkLease(): void {
    if (service && performance.now() > service.leaseEnd) end(`The host of team ${service.team} does not answer.`)
  }

  function onMessage(message: WireMessage): void {
    // After a freeze, messages may come before the timer does.
    checkLease()
    if (!service) return
    const { links, team } = service
    if (!service.isTaken) log(`Serving team ${team}.`)
    service.isTaken = true
    if (message.type === 'pong') service.leaseEnd = message.at + LEASE_MS
    if (message.type === 'bye') end(`Team ${team} has ended.`)
    if (message.type !== 'open' || signal.aborted) return
    const served: Promise<unknown> = swarm.serveMember(links.channel(message.link)).finally(() => {
      running.delete(served)
      links.send({ type: 'closed', link: message.link })
    })
    running.add(served)
  }

  function beat(): void {
    checkLease()
    if (service?.isTaken) return service.links.send({ type: 'ping', at: performance.now() })
    announce()
  }

  function announce(refusal?: string): void {
    const offer = service && { host: service.host, wire: service.wire }
    broker.announce('nodes', {
      id: broker.id,
      name,
      capacity,
      paths: swarm.paths,
      identity,
      offer,
      refusal,
      sentAt: performance.now(),
    })
  }

  broker.onRefusal((text) => {
    tellOnce(text)
    announce(text)
  })
  broker.onPost((piece) => void (service?.wire === wireOf(piece) && service.links.receive(piece)))
  broker.onAnnounce('hosts', (value) => {
    if (service || running.size > 0 || signal.aborted) return
    const host = hostBeacon.safeParse(value).data
    if (!host)
      return tellOnce(`A host on this broker has another ${KEY_VARIABLE}. To serve it, give this node the same one.`)
    const problem = mismatch(host.identity, identity)
    if (problem) return tellOnce(`This node can't serve team ${host.team}: ${problem}`)
    const wire = randomUUID()
    const links = createLinks(swarm, broker, { wire, to: host.id }, onMessage)
    service = { wire, links, host: host.id, team: host.team, leaseEnd: performance.now() + LEASE_MS }
    beat()
  })

  const timers = [setInterval(beat, BEAT_MS), setInterval(checkLease, BEAT_MS / 5)]
  log(`Node ${name} has room for ${capacity} members, and waits for a host.`)
  beat()
  if (!signal.aborted) await once(signal, 'abort')
  // The host hears of it only once the commands here are gone, and then moves the members at once.
  service?.links.send({ type: 'leaving' })
  service?.links.closeAll()
  await Promise.all(running)
  service?.links.send({ type: 'bye' })
  await Promise.race([service?.links.flushed(), sleep(BEAT_MS)])
  for (const timer of timers) clearInterval(timer)
  end('This node is stopping.')
  await broker.close()
}
