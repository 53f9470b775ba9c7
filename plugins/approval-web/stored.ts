import { setTimeout as sleep } from 'node:timers/promises'
import { Hono } from 'hono'
import { messageOf, printable, type StoredTeam, type VerbContext } from '../../core/index.js'
import { storedHistory, storedView } from '../../lib/view/index.js'
import { readRoutes } from './routes.js'
import { servePage } from './server.js'

const LOOK_MS = 500
// Verbs such as `swarm undo` change a stopped team's files.
const REREAD_MS = 3000
const STARTED = 'The team has started again. `swarm web` prints its new link.'

// Only the link goes to stdout, as when the team runs.
const tell = (text: string): void => void process.stderr.write(`${printable(text)}\n`)

/** Serves a stopped team's page from disk until a signal comes. While a host runs the team, this page gives way to the host's. */
export async function serveStored(
  team: StoredTeam,
  { print }: VerbContext,
  linkOfHost: () => Promise<string>,
): Promise<void> {
  let hostPid: number | undefined
  let hosts = 0
  const reads = readRoutes({
    paths: team.paths,
    redact: (text) => text,
    view: () => storedView(team),
    version: () => hosts + Math.floor(performance.now() / REREAD_MS),
    history: (member, before) => storedHistory(team, member, before),
    timeline: () => ({ now: Date.now(), lanes: [] }),
    pending: () => team.pending(),
    runStartedAt: () => team.lastRun()?.startedAt ?? 0,
  })
  const api = new Hono()
    .post('/tabs/:id/done', (context) => context.json({}))
    .use(async (context, next) => (hostPid === undefined ? next() : context.json({ error: STARTED }, 409)))
    .route('/', reads)
    .post('*', (context) => context.json({ error: 'The team is not running. `swarm up` resumes it.' }, 409))

  // Damaged files are told of here, and not only in a tab.
  storedView(team)
  const stop = new AbortController()
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stop.abort())
  const server = await servePage(api, { port: 0, warn: tell })
  print(server.link)
  tell(`Team ${team.name} is not running, so this page only reads. Ctrl-C closes it.`)

  while (await sleep(LOOK_MS, true, { signal: stop.signal }).catch(() => false)) {
    const before = hostPid
    hostPid = await team.hostPid()
    if (hostPid === before) continue
    hosts++
    if (hostPid === undefined) tell('The team has stopped, and the first link shows it again.')
    else
      void linkOfHost().then(
        (link) => tell(`The team has started. Its page: ${link}`),
        (error: unknown) => tell(`The team has started, with no page. ${messageOf(error)}`),
      )
  }
  await server.close()
}
