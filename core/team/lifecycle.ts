import { createPeer, ended } from '../channel/peer.js'
import { hostMethods, runtimeMethods } from '../channel/protocol.js'
import { LEAD } from '../shapes/names.js'
import { messageOf, SwarmError } from '../errors.js'
import { MAX_RESTARTS, STOP_GRACE_MS } from '../limits.js'
import { tellLead } from './mail.js'
import type { RunningMember } from '../plugin/backend.js'
import { abortable, ignore, settlesWithin } from '../waiting.js'
import { hostHandlers } from './handlers.js'
import type { Host } from './host.js'
import { closeCalls, writeEnd } from './journal.js'
import { changed, hasEnded, type Link, type Member } from './member.js'
import { saveTeam } from './team-state.js'
import { setPhase, wake } from './turns.js'

// After the grace period, a runtime gets this long to kill its commands before it is killed itself.
const CLEAN_UP_MS = 3000
// How long a backend gets to say why a channel closed.
const EXIT_REPORT_MS = 3000

/** Starts a member's runtime. A start that fails, fails the member. */
export function start(host: Host, member: Member): Promise<void> {
  const abort = new AbortController()
  member.record.ended = undefined
  setPhase(host, member, 'starting')
  const done = connect(host, member, abort.signal).then(
    () => {
      if (abort.signal.aborted) return
      setPhase(host, member, 'idle')
      wake(host, member)
    },
    (error: unknown) => {
      if (!abort.signal.aborted) host.guard(() => fail(host, member, `It could not start. ${messageOf(error)}`))
    },
  )
  member.starting = { abort, done }
  return done
}

async function connect(host: Host, member: Member, signal: AbortSignal): Promise<void> {
  closeCalls(host, member, 'begun')
  const backend = host.backends.get(member.spec.backend)
  if (!backend) throw new SwarmError('CONFIG', `There is no backend "${member.spec.backend}".`)
  const waitsFor = (what: string): void => {
    member.activity = what
    changed(host, member)
  }
  const running = await backend.start(member.hostSpec, signal, waitsFor)
  member.activity = undefined
  if (running.place) {
    // Its instructions name its folder.
    if (running.place.cwd !== member.spec.cwd) member.briefing = undefined
    member.spec = { ...member.hostSpec, ...running.place }
  }
  const peer = createPeer(running.channel, { ours: hostMethods, theirs: runtimeMethods }, hostHandlers(host, member))
  const link: Link = {
    peer,
    pid: running.pid,
    kill: async () => {
      running.channel.close()
      await running.kill()
    },
  }
  member.link = link
  void running.exited.then(() => running.channel.close())
  try {
    await abortable(peer.request('init', member.spec), signal)
    peer.closed.throwIfAborted()
  } catch (error) {
    // Its machine was lost, which says nothing of the member.
    if (peer.closed.aborted && running.place && !signal.aborted)
      return link.kill().then(() => connect(host, member, signal))
    throw peer.closed.aborted
      ? new SwarmError('NOT_STARTED', (await exitOf(running)).detail ?? messageOf(error))
      : error
  }
  peer.closed.addEventListener('abort', () => host.guard(() => onLoss(host, member, link, running)))
}

const exitOf = async ({ exited }: RunningMember): RunningMember['exited'] =>
  (await settlesWithin(exited, EXIT_REPORT_MS)) ? exited : { how: 'crashed' }

/** The runtime went without being told to. */
async function onLoss(host: Host, member: Member, link: Link, running: RunningMember): Promise<void> {
  const isUnexpected = (): boolean => member.link === link && !member.stopping && !host.signal.aborted
  if (!isUnexpected()) return
  setPhase(host, member, 'starting')
  member.turn?.halt.abort(link.peer.closed.reason)
  member.turn?.kill.abort(link.peer.closed.reason)
  const { how, detail } = await exitOf(running)
  if (!isUnexpected()) return
  if (how === 'closed') return stop(host, member, { reason: detail ?? 'Its pane was closed.' })
  const cause = `Its process died${detail ? `: ${detail}` : '.'}`
  if (member.restarts++ === MAX_RESTARTS) return fail(host, member, `${cause} It was restarted ${MAX_RESTARTS} times.`)
  host.emit({ type: 'notice', level: 'warning', member: member.spec.name, text: `${cause} Restarting it.` })
  await halt(host, member, 0)
  if (!hasEnded(member) && !host.signal.aborted) await start(host, member)
}

/** Ends a member's runtime, and leaves its turn open. */
export function halt(host: Host, member: Member, graceMs: number, then: () => void = ignore): Promise<void> {
  const before = member.stopping
  const stopping = (async () => {
    await before
    const { turn, starting } = member
    const reason = ended('The member was stopped.')
    starting?.abort.abort(reason)
    // The runtime hears first, so that it takes the end of its waits for a stop and not for a failure.
    const stopped = member.link?.peer.request('stop', { graceMs }).catch(ignore)
    turn?.halt.abort(reason)
    if (stopped && turn) await settlesWithin(stopped, graceMs)
    turn?.kill.abort(reason)
    if (stopped) await settlesWithin(stopped, CLEAN_UP_MS)
    await starting?.done
    const { link } = member
    member.link = undefined
    try {
      await link?.kill()
    } catch (error) {
      host.emit({ type: 'notice', level: 'warning', member: member.spec.name, text: messageOf(error) })
    }
    await turn?.done
    then()
  })().finally(() => {
    if (member.stopping === stopping) member.stopping = undefined
    host.checkQuiet()
  })
  member.stopping = stopping
  return stopping
}

export function stop(host: Host, member: Member, { by, reason }: { by?: string; reason?: string }): Promise<void> {
  const { name, isLead } = member.spec
  if (isLead)
    throw new SwarmError(
      'IS_LEAD',
      'The lead can not be stopped on its own. Interrupt it, or end the team with `swarm down`.',
    )
  if (member.phase === 'stopped') return Promise.resolve()
  const why = reason ?? (by ? `Stopped by ${by}.` : 'It was stopped.')
  const [from, to] = by === name ? [name, LEAD] : [LEAD, name]
  host.post.deliver({ type: 'shutdown_request', from, to, text: why, delivery: 'record' })
  return halt(host, member, STOP_GRACE_MS, () => {
    if (member.phase === 'stopped') return
    host.queue.withdrawAll(member)
    closeCalls(host, member, 'all')
    if (member.progress.turn) writeEnd(host, member)
    finish(host, member, 'stopped', why)
    host.post.deliver({
      type: 'shutdown_response',
      from: name,
      to: LEAD,
      text: `${name} has stopped. ${why}`,
      delivery: by === LEAD ? 'record' : 'wake',
    })
  })
}

/** The turn stays open, so that the member goes on with it when it is started again. */
export function fail(host: Host, member: Member, cause: string): Promise<void> {
  const reason = host.secrets.redact(cause)
  return halt(host, member, 0, () => {
    if (hasEnded(member)) return
    host.queue.withdrawAll(member)
    finish(host, member, 'failed', reason)
    tellLead(host, member, `${member.spec.name} has failed, and does no more work. ${reason}`)
  })
}

function finish(host: Host, member: Member, state: 'stopped' | 'failed', reason: string): void {
  member.record.ended = { state, reason }
  member.briefing = undefined
  setPhase(host, member, state)
  saveTeam(host)
}
