import { once } from 'node:events'
import { runCleanUps, type CleanUp } from '../clean-ups.js'
import { LEAD } from '../shapes/names.js'
import { messageOf, SwarmError } from '../errors.js'
import { STOP_GRACE_MS } from '../limits.js'
import { checkSize } from '../mail/post.js'
import { callHook } from '../plugin/hooks.js'
import { lockTeam } from '../store/host-lock.js'
import { claimName, recordTeamName } from '../store/project-file.js'
import { readTeamFile } from '../store/team-file.js'
import type { RunStatus } from '../shapes/run-status.js'
import { lastWords } from '../store/transcript.js'
import type { Result } from '../shapes/events.js'
import type { Host } from './host.js'
import { halt, start } from './lifecycle.js'
import { findMember, hasEnded, statusOf } from './member.js'
import { settleMove } from './moved.js'
import { beginRun, checkToolNames, chooseRun, declaredSpecs, isAnotherJob, openRoster } from './open.js'
import type { RunOptions, StoredTeam } from '../plugin/team.js'
import { storedTeam } from './stored-team.js'
import { totalUsage } from './status.js'
import { openTeamFile, saveTeam } from './team-state.js'

/** What `host.end` aborts the host's signal with. */
export class Ending extends SwarmError {
  readonly outcome: { status: RunStatus; reason?: string }

  constructor(status: RunStatus, reason?: string) {
    super('ENDED', 'The team is stopping.')
    this.outcome = { status, reason }
  }
}

const KEEP_ALIVE_MS = 2 ** 30

/** The whole life of a host. It rejects only if the team could not start. `keepRun` gets the last look at a run that another replaces. */
export async function runTeam(
  host: Host,
  given: string | undefined,
  { fresh = false, signal, ...options }: RunOptions,
  keepRun: (stored: StoredTeam) => void,
): Promise<Result> {
  if (host.phase !== 'new') throw new SwarmError('ALREADY_RUN', 'A team object runs once. Create another to resume.')
  checkSize(given ?? '')
  host.options.approvals = options.approvals ?? host.options.approvals
  host.options.stay = options.stay ?? host.options.stay
  await host.applied
  const goal = given?.trim() ? host.secrets.redact(given) : undefined
  const specs = await declaredSpecs(host)
  // A newer format is refused before even the lock is written.
  readTeamFile(host.disk.fs, host.paths)
  await settleMove(host, goal, fresh)
  claimName(host.disk.fs, host.paths, host.name)
  const cleanUps: CleanUp[] = [await lockTeam(host.system, host.paths, host.name)]
  // A team that waits for a person may have no other handle open.
  const keepAlive = setInterval(() => {}, KEEP_ALIVE_MS)
  const warn = (error: unknown): void => host.emit({ type: 'notice', level: 'warning', text: messageOf(error) })
  const stop = (): void => host.end('stopped')
  signal?.addEventListener('abort', stop)
  try {
    if (signal?.aborted) stop()
    const last = readTeamFile(host.disk.fs, host.paths)?.run
    if (last && (fresh || isAnotherJob(last, goal))) keepRun(storedTeam(host.system, host.name, host.paths))
    openTeamFile(host, fresh)
    recordTeamName(host.disk, host.paths, host.wantedName, host.name)
    const storedRun = host.file.run
    const resumed = storedRun.number > 0
    const isNewRun = chooseRun(host, goal && host.secrets.redact(goal))
    Object.assign(host.auditStamp, { run: host.file.run.number, runStartedAt: host.file.run.startedAt })
    const gone = await openRoster(host, specs, isNewRun)
    // Mail is accepted from here on, so the roster must last. The run is saved only once its goal is.
    if (!resumed) saveTeam(host, storedRun)
    host.phase = 'opening'
    await callHook(host.hooks.onStart, { signal: host.signal, onClose: (cleanUp) => void cleanUps.push(cleanUp) })
    checkToolNames(host)
    host.emit({
      type: 'started',
      team: host.name,
      goal: host.file.run.goal,
      resumed,
      members: [...host.members.values()].map(statusOf),
    })
    await beginRun(host, isNewRun)
    for (const member of gone) host.emit({ type: 'member_removed', member })
    if (!host.signal.aborted) await work(host)
    return await finish(host)
  } finally {
    signal?.removeEventListener('abort', stop)
    host.end('failed')
    await runCleanUps(cleanUps, warn)
    host.phase = 'ended'
    clearInterval(keepAlive)
    clearTimeout(host.saveTimer)
  }
}

async function work(host: Host): Promise<void> {
  const ending = once(host.signal, 'abort')
  host.phase = 'running'
  for (const member of host.members.values()) if (!hasEnded(member)) void start(host, member)
  host.checkQuiet()
  await ending
}

async function finish(host: Host): Promise<Result> {
  host.phase = 'ending'
  const members = [...host.members.values()]
  await Promise.allSettled(members.map((member) => halt(host, member, STOP_GRACE_MS)))
  for (const member of members) if (!hasEnded(member)) member.phase = 'stopped'
  let { status, reason } = (host.signal.reason as Ending).outcome
  let text = ''
  let auditHash: string | undefined
  let denied: Result['denied'] = []
  try {
    // Stopping a team that had gone quiet does not reopen its run.
    if (status !== 'stopped' || !host.file.run.status) Object.assign(host.file.run, { status, reason })
    denied = [...host.denied.read()]
    text = lastWords(host.disk.fs, findMember(host, LEAD).transcript, host.file.run.number)
    saveTeam(host)
    auditHash = host.audit.seal()?.hash
  } catch (error) {
    if (status !== 'failed') [status, reason] = ['failed', messageOf(error)]
  }
  const result: Result = {
    type: 'result',
    status,
    text,
    reason,
    usage: totalUsage(host),
    members: members.map(statusOf),
    denied,
    ...(auditHash && { auditHash }),
  }
  host.emit({ ...result })
  return result
}
