import { join } from 'node:path'
import type { Command, Lifetime, MemberRuntime, Swarm } from '../../core/index.js'
import { filesystemFor } from './filesystem.js'
import { startRelay, tempIn, type MayConnect, type Relay } from './relay.js'

export type Contain = (command: Command, life: Lifetime) => Promise<Command>

// A relay is a Node process, too large to keep for every idle member.
const KEEP_SPARE_MS = 60_000

/** One running member's temp folder, approved hosts and relays. Each command has a relay to itself while it runs. */
export function memberSandbox(swarm: Swarm, member: MemberRuntime, allowDomains: string[]): Contain {
  const dir = join(swarm.paths.team, 'sandbox', member.spec.name)
  const approved = new Set<string>()
  const relays = new Set<Relay>()
  const spares = new Map<Relay, NodeJS.Timeout>()
  member.onClose(async () => {
    await Promise.all([...relays].map(close))
    await swarm.system.fs.promises.rm(dir, { recursive: true, force: true, maxRetries: 5 })
  })

  function unspare(relay: Relay): void {
    clearTimeout(spares.get(relay))
    spares.delete(relay)
  }

  async function close(relay: Relay): Promise<void> {
    unspare(relay)
    await relay.close()
    relays.delete(relay)
  }

  function take(): Relay {
    const spare = [...spares.keys()].find((relay) => !relay.hasEnded())
    const relay = spare ?? startRelay(swarm, dir, allowDomains, member.signal)
    unspare(relay)
    relays.add(relay)
    return relay
  }

  async function ask({ argv }: Command, signal: AbortSignal, host: string, port?: number): Promise<boolean> {
    const line = argv[1] === '-c' && argv.length === 3 ? argv[2] : argv.join(' ')
    const description = `Connect to ${host}${port ? ` (port ${port})` : ''} from: ${line}`
    const call = { kind: 'sandbox_permission' as const, toolName: 'Network', description, input: { host, port } }
    // It throws when the command ends first, which withdraws the request.
    const decision = await member.requestPermission(call, signal).catch(() => undefined)
    if (decision?.behavior === 'allow') approved.add(host)
    return approved.has(host)
  }

  return (command, { signal, onClose }) => {
    const filesystem = filesystemFor(swarm, member.spec.roots, tempIn(dir))
    const relay = take()
    onClose(() => void spares.set(relay, setTimeout(close, KEEP_SPARE_MS, relay).unref()))
    // A command asks once for a host, however many connections it opens and however often it retries.
    const asked = new Map<string, Promise<boolean>>()
    const mayConnect: MayConnect = async (given, port) => {
      const host = given.toLowerCase()
      if (approved.has(host)) return true
      const answer = asked.get(host) ?? ask(command, signal, host, port)
      asked.set(host, answer)
      return answer
    }
    return relay.wrap(command, filesystem, mayConnect)
  }
}
