import { SwarmError, type SwarmEvent, type VerbContext } from '../../core/index.js'
import { readDiff, readReport } from '../../lib/view/own-verbs.js'
import type { TeamView } from '../../lib/view/shape.js'
import { openTerminal } from './index.js'

type Versioned = { version?: number; view: TeamView }

export async function attach(
  { panes }: { panes?: boolean },
  { host, team, print }: VerbContext,
): Promise<number | void> {
  if (panes) return (await import('./attach-panes.js')).attachPanes(await host())
  const { request, watch, closed, close } = await host()
  if (!process.stdin.isTTY || !process.stdout.isTTY)
    throw new SwarmError('USAGE', '`swarm attach` needs a terminal. `swarm logs --follow` prints plain lines.')
  const early: SwarmEvent[] = []
  let show = (event: SwarmEvent): void => void early.push(event)
  let hasLeft = false
  function quit(): void {
    hasLeft = true
    close()
  }
  await watch((event) => show(event))
  let latest = await request<Versioned>('(view)')
  const terminal = await openTerminal({
    async view() {
      const { version, view = latest.view } = await request<Partial<Versioned>>('(view)', { since: latest.version })
      latest = { version, view }
      return view
    },
    status: () => request('status'),
    pending: () => request('pending'),
    answer: (id, answer) => request('answer', { id, ...answer }),
    send: (to, text) => request('send', { to, text }),
    history: (name, before) => request('(history)', { name, before }),
    report: () => readReport(team()),
    diff: (task) => readDiff(team(), task),
    interrupt: (name) => request('interrupt', { name }),
    stop: (name) => request('stop', { name }),
    setMode: (name, mode) => request('mode', { name, mode }),
    detaching: 'leaves the team running',
    detach: quit,
    quitting: 'leaves the team running',
    quit,
  })
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, quit)
  show = terminal.show
  for (const event of early) show(event)
  await closed
  terminal.close()
  print(
    hasLeft
      ? 'The team goes on. `swarm down` stops it.'
      : 'The host closed the connection. `swarm status` shows how the team stands.',
  )
}
