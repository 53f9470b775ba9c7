import { hostname } from 'node:os'
import { printable, SwarmError, type VerbContext } from '../../core/index.js'
import { nodeService } from './index.js'

export async function node(
  { config, name = hostname(), capacity }: { config?: string; name?: string; capacity: number },
  { loadTeam, print }: VerbContext,
): Promise<void> {
  if (!Number.isInteger(capacity) || capacity < 1)
    throw new SwarmError('USAGE', '--capacity takes a whole number, from 1.')
  // A folder of its own, so that it shares none with a host or another node on this machine.
  const team = await loadTeam({ file: config, stateFolder: 'nodes' })
  const run = team.use(nodeService)
  if (!run) throw new SwarmError('CONFIG', "`swarm node` needs `natsBackend({ servers })` among the config's plugins.")
  const log = (text: string): void => print(printable(text))
  team.hooks.onEvent.tap('node', (event) => void (event.type === 'notice' && log(event.text)))
  const stop = new AbortController()
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stop.abort())
  await run({ name, capacity, signal: stop.signal, log })
}
