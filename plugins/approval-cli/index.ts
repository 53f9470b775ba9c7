import { SwarmError, USER, type Plugin, type Swarm, type SwarmEvent } from '../../core/index.js'
import { createFeed } from '../../lib/feed/index.js'
import { background } from '../../lib/services/background.js'
import { userName } from '../../lib/user-name.js'
import type { ViewWatch } from '../../lib/view/index.js'
import { readDiff, readReport } from '../../lib/view/own-verbs.js'
import type { Source, Terminal } from './terminal/source.js'

/** Takes over the terminal. */
export const openTerminal = async (source: Source): Promise<Terminal> =>
  (await import('./terminal/open.js')).openTerminal(source)

/** The terminal UI, and plain lines of progress where there is no terminal. */
export const approvalCli = (): Plugin => ({
  name: 'approval-cli',
  answersVia: 'terminal',
  async apply(swarm) {
    const { ui } = swarm.options
    if (ui === 'none') return
    const lineOf = createFeed(process.stdout.isTTY && process.stdout.hasColors())
    const unwritten: string[] = []
    const flush = (): void => void (unwritten.length > 0 && process.stdout.write(`${unwritten.splice(0).join('\n')}\n`))
    let terminal: Terminal | undefined
    let early: SwarmEvent[] | undefined = ui === 'terminal' ? [] : undefined
    swarm.hooks.onEvent.tap('approval-cli', (event) => {
      if (terminal) return terminal.show(event)
      early?.push(event)
      const line = lineOf(event)
      if (!line) return event.type === 'result' ? flush() : undefined
      // Calls come in bursts, which are written at once.
      if (unwritten.push(line) === 1 && event.type === 'tool_start') setImmediate(flush)
      else if (event.type !== 'tool_start') flush()
    })
    if (ui !== 'terminal') return
    const watch = (await import('../../lib/view/index.js')).watchView(swarm)
    swarm.hooks.onStart.tap('approval-cli', async ({ signal }) => {
      terminal = await openTerminal(sourceOf(swarm, watch))
      for (const event of early ?? []) terminal.show(event)
      early = undefined
      // Closed as the end begins, so that a second Ctrl-C is a real signal.
      const close = (): void => {
        terminal?.close()
        terminal = undefined
      }
      if (signal.aborted) close()
      else signal.addEventListener('abort', close)
    })
  },
})

const sourceOf = ({ status, approvals, members, send, end, use, paths }: Swarm, watch: ViewWatch): Source => ({
  view: watch.view,
  status: status.read,
  pending: approvals.pending,
  answer: approvals.answer,
  send: (to, text) => send({ from: USER, to, text }),
  history: watch.history,
  report: () => readReport({ paths }),
  diff: (task) => readDiff({ paths }, task),
  interrupt: members.interrupt,
  stop: (name) => members.stop(name, { by: USER }),
  setMode: (name, mode) => members.setMode(name, mode, { by: USER, who: userName() }),
  detaching: 'moves the team to the background. Running commands are interrupted',
  detach() {
    const host = use(background)
    if (!host) throw new SwarmError('USAGE', 'Only a team that `swarm up` started can move to the background.')
    host.handOver()
  },
  quitting: 'stops the team, and `swarm up` resumes it',
  quit: (bySignal) => (bySignal ? void process.kill(process.pid, 'SIGINT') : end('stopped')),
})
