import { constants } from 'node:os'
import { messageOf, type RunStatus, type Team } from '../../core/index.js'
import { codeOf, ownerOf } from '../../core/internal.js'
import { detach, reportStart } from '../detach.js'
import { print, UsageError } from '../exit.js'
import { offerHandOver } from '../hand-over.js'
import { keepHeapSmall } from '../heap.js'
import { printEvents, reserveStdout } from '../json-events.js'
import { loadTeam } from '../load-team.js'
import { clashesOf } from '../plugin-command.js'
import { summary } from '../summary.js'

interface UpArgs {
  goal: string[]
  config?: string
  model?: string
  backend?: string
  fresh?: boolean
  json?: boolean
  approvals?: 'ask' | 'wait' | 'deny'
  stay?: boolean
  check?: string
  detach?: boolean
  reportStart?: boolean
  movedFrom?: string
}

const EXIT_CODES: Record<RunStatus, number> = {
  done: 0,
  stopped: 0,
  failed: 1,
  stalled: 1,
  budget: 3,
  needs_approval: 4,
}

const HUNG_UP = 128 + constants.signals.SIGHUP

export async function up(args: UpArgs): Promise<number> {
  const { config, model, backend, json, movedFrom } = args
  const isTerminal = !json && !args.detach && process.stdin.isTTY && process.stdout.isTTY
  const approvals = args.approvals ?? (args.stay || args.detach ? 'wait' : isTerminal ? 'ask' : 'deny')
  if (approvals === 'ask' && !isTerminal) throw new UsageError('--approvals ask needs a terminal. Use wait or deny.')
  if (json) reserveStdout()
  keepHeapSmall()
  const team = await loadTeam({
    file: config,
    movedFrom,
    overrides: { model, backend },
    ui: json ? 'none' : isTerminal ? 'terminal' : 'lines',
  })
  try {
    return await launch(team, { ...args, approvals }, isTerminal)
  } catch (error) {
    // Another project took the name first. Plugins were given it, so the next name takes a new load.
    if (codeOf(error) === 'NAME_TAKEN' && ownerOf(team.system.fs, team.paths) !== team.paths.root) return up(args)
    throw error
  }
}

async function launch(team: Team, args: UpArgs, isTerminal: boolean): Promise<number> {
  const { fresh, json, check, approvals } = args
  if (args.detach) return detach(team, detachedWords(args), args)
  if (args.reportStart) reportStart(team)
  if (json) printEvents(team)
  team.hooks.onRun.tap('verbs', async () => {
    for (const text of await clashesOf(team)) team.emit({ type: 'notice', level: 'warning', text })
  })
  const signalled = stopOnSignals(team)
  const isHandingOver = isTerminal ? offerHandOver(team) : undefined
  const goal = args.goal.join(' ')
  const result = await team.run(goal, { fresh, check: check || undefined, approvals, stay: args.stay ?? isTerminal })
  // The user may well close the terminal straight after /detach. Any other signal calls the hand-over off.
  if (isHandingOver?.() && result.status === 'stopped' && (signalled() ?? HUNG_UP) === HUNG_UP)
    return resumeDetached(team, args)
  print(json ? JSON.stringify(result) : summary(result))
  return signalled() ?? EXIT_CODES[result.status]
}

function detachedWords({ goal, config, model, backend, fresh, json, check, approvals, movedFrom }: UpArgs): string[] {
  const flags = { config, model, backend, fresh, json, check, approvals, 'moved-from': movedFrom, stay: true }
  const given = Object.entries(flags).filter(([, value]) => value !== undefined)
  return [...given.map(([flag, value]) => `--${flag}=${value}`), '--', goal.join(' ')]
}

/** The goal, `--fresh` and `--moved-from` have had their effect, and must not have it again. */
async function resumeDetached(team: Team, { config, model, backend, check, approvals }: UpArgs): Promise<number> {
  const kept = { config, model, backend, check, approvals: approvals === 'ask' ? 'wait' : approvals } as const
  const code = await detach(team, detachedWords({ ...kept, goal: [] }), {})
  print(
    code === 0
      ? 'Commands that were running were interrupted, and their members are told. `swarm attach` brings the screen back.'
      : 'The team has stopped, since the detached host did not start. `swarm up` goes on from here.',
  )
  return code
}

/** Returns the way to read the exit code that a signal calls for. */
function stopOnSignals(team: Team): () => number | undefined {
  let code: number | undefined
  let firstAt = 0
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => {
      // A second Ctrl-C exits at once, and the watchdog ends the commands. npm and shells pass on copies of the first.
      if (signal === 'SIGINT' && code !== undefined && Date.now() - firstAt > 250) process.exit(code)
      firstAt ||= Date.now()
      code ??= 128 + constants.signals[signal]
      team.end('stopped')
    })
  }
  // A plugin's stray error must not skip the orderly stop.
  process.on('uncaughtException', (error) => team.end('failed', `Uncaught error: ${error.stack ?? messageOf(error)}`))
  return () => code
}
