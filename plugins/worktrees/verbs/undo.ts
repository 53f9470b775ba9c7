import { printable, SwarmError, type StoredTeam, type VerbContext } from '../../../core/index.js'
import { UNDO_METHOD, undoStopped, type UndoOutcome } from '../undo/outcome.js'
import { openRepo } from './repo.js'
import { note } from './terminal.js'

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

export async function undo({ task, config }: { task: string; config?: string }, context: VerbContext): Promise<number> {
  context.requireUser()
  const { team } = await openRepo(context.team())
  const name = task.trim().replace(/^#/, '')
  const isRunning = (await team.hostPid()) !== undefined
  const { isUndone, text } = await (isRunning ? inHost(context, name) : here(context, team, name, config))
  if (!isUndone) {
    note(text)
    return 1
  }
  context.print(printable(text))
  context.print(isRunning ? 'The members have been told.' : 'The members are told when the team next starts.')
  return 0
}

async function inHost(context: VerbContext, name: string): Promise<UndoOutcome> {
  const host = await context.host()
  return host.request<UndoOutcome>(UNDO_METHOD, { name }).finally(host.close)
}

/** The config is executed for its `setup`, `verify` and sandbox. No member starts. */
async function here(context: VerbContext, stored: StoredTeam, name: string, file?: string): Promise<UndoOutcome> {
  const team = await context.loadTeam({ file })
  const takeOut = team.use(undoStopped)
  if (!takeOut || team.paths.team !== stored.paths.team)
    throw new SwarmError(
      'CONFIG',
      `This config is not the one that gave team ${stored.name} its worktrees. Name that one with --config.`,
    )
  const release = await stored.lock()
  const stopping = new AbortController()
  for (const signal of SIGNALS) process.once(signal, () => stopping.abort())
  return takeOut(name, stopping.signal).finally(release)
}
