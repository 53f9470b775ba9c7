import { constants } from 'node:os'
import { messageOf, type RunStatus, type Team } from '../../core/index.js'
import { codeOf, ownerOf } from '../../core/internal.js'
import { detach, reportStart } from '../detach.js'
import { print, UsageError } from '../exit.js'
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

export async function up(args: UpArgs): Promise<number> {
  const { config, model, backend, json, movedFrom } = args
  const isTerminal = !json && !args.detach && process.stdin.isTTY && process.stdout.isTTY
  const approvals = args.approvals ?? (args.stay || args.detach ? 'wait' : isTerminal ? 'ask' : 'deny')
  if (approvals === 'ask' && !isTerminal) throw new UsageError('--approvals ask needs a terminal. Use wait or deny.')
  if (json) reserveStdout()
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
  const { config, model, backend, fresh, json, check, approvals, movedFrom } = args
  const goal = args.goal.join(' ')
  if (args.detach) {
    const flags = Object.entries({
      config,
      model,
      backend,
      fresh,
      json,
      check,
      approvals,
      'moved-from': movedFrom,
      stay: true,
    })
      .filter(([, value]) => value !== undefined)
      .map(([flag, value]) => `--${flag}=${value}`)
    return detach(team, [...flags, '--', goal], args)
  }
  if (args.reportStart) reportStart(team)
  if (json) printEvents(team)
  team.hooks.onRun.tap('verbs', async () => {
    for (const text of await clashesOf(team)) team.emit({ type: 'notice', level: 'warning', text })
  })
  const signalled = stopOnSignals(team)
  const result = await team.run(goal, { fresh, check: check || undefined, approvals, stay: args.stay ?? isTerminal })
  print(json ? JSON.stringify(result) : summary(result))
  return signalled() ?? EXIT_CODES[result.status]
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
