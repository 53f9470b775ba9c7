import { hostname } from 'node:os'
import { basename, join } from 'node:path'
import { printable, SwarmError } from '../../core/index.js'
import { defaultHome, projectDir } from '../../core/store/layout.js'
import { nodeService } from '../../plugins/backend-nats/index.js'
import { print, UsageError } from '../exit.js'
import { loadTeam } from '../load-team.js'

export async function node({
  config,
  name = hostname(),
  capacity,
}: {
  config?: string
  name?: string
  capacity: number
}): Promise<void> {
  if (!Number.isInteger(capacity) || capacity < 1) throw new UsageError('--capacity takes a whole number, from 1.')
  // A home of its own, so that a host or another node on this machine shares no folder with it.
  const top = defaultHome(process.env)
  const team = await loadTeam({ file: config, home: join(top, 'nodes', basename(projectDir(top, process.cwd()))) })
  const run = team.use(nodeService)
  if (!run) throw new SwarmError('CONFIG', "`swarm node` needs `natsBackend({ servers })` among the config's plugins.")
  const log = (text: string): void => void print(printable(text))
  team.hooks.onEvent.tap('node', (event) => void (event.type === 'notice' && log(event.text)))
  const stop = new AbortController()
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stop.abort())
  await run({ name, capacity, signal: stop.signal, log })
}
