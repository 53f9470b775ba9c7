import { ended } from '../channel/peer.js'
import { LEAD } from '../shapes/names.js'
import { messageOf } from '../errors.js'
import { MAX_MESSAGE_BYTES } from '../limits.js'
import type { TurnEnd } from '../plugin/hook-types.js'
import { callHook } from '../plugin/hooks.js'
import { newController } from '../runtime/serve.js'
import { readTail } from '../store/transcript.js'
import { abortable, onNextLoop } from '../waiting.js'
import { endStep } from './handlers.js'
import type { Host } from './host.js'
import { brief } from './instructions.js'
import { closeCalls, writeEnd } from './journal.js'
import { fail } from './lifecycle.js'
import { changed, type ActiveTurn, type Link, type Member } from './member.js'
import { saveSoon } from './team-state.js'

export const hasWork = (member: Member): boolean => member.progress.turn !== undefined || member.inbox.holds('wake')

/** Starts a turn if the member is idle and has work. The short delay lets mail that arrives together wake it once. */
export function wake(host: Host, member: Member): void {
  if (member.phase !== 'idle' || !hasWork(member)) return
  onNextLoop(() => {
    const { link } = member
    if (
      host.phase !== 'running' ||
      member.phase !== 'idle' ||
      member.stopping ||
      member.turn ||
      !link ||
      !hasWork(member)
    )
      return
    const turn: ActiveTurn = { halt: newController(), kill: newController(), tookMail: false, done: Promise.resolve() }
    member.turn = turn
    turn.done = takeTurn(host, member, link, turn).catch((error: unknown) => host.end('failed', messageOf(error)))
  })
}

export async function interrupt(member: Member): Promise<void> {
  const { turn } = member
  if (!turn || member.stopping) return
  const reason = ended('The turn was interrupted.')
  turn.halt.abort(reason)
  turn.kill.abort(reason)
  await turn.done
}

/** Fixed by the turn, so that resume can tell whether the report was stored. */
export const reportId = ({ record, progress }: Member): string => `report-${record.sessionId}-${progress.turns}`

async function takeTurn(host: Host, member: Member, link: Link, turn: ActiveTurn): Promise<void> {
  const { spec, inbox } = member
  // A turn that was cut off before it stored anything starts anew, or the last turn's reply would pass for its own.
  const resumed =
    member.progress.turn !== undefined && readTail(host.disk.fs, member.transcript).mark?.turn !== undefined
  const seqAtStart = inbox.nextSeq
  member.progress.turn ??= { onlyPeers: true, toldLead: false }
  member.refusal = undefined
  setPhase(host, member, 'working')
  host.emit({ type: 'turn_start', member: spec.name })

  let end: TurnEnd | undefined
  let failure: string | undefined
  try {
    await abortable(callHook(host.hooks.onTurnStart, spec), turn.halt.signal)
    member.briefing ??= await brief(host, member)
    const openCalls = [...member.openCalls.values()].map(({ call }) => call)
    const { text } = await link.peer.request('turn', { ...member.briefing, resumed, openCalls }, turn.kill.signal)
    if (!turn.halt.signal.aborted) end = await abortable(reviewEnd(host, member, text), turn.halt.signal)
  } catch (error) {
    failure = messageOf(error)
  }

  const wasInterrupted = turn.halt.signal.aborted
  // The host's end, a stop or a crash leaves the turn open: whoever brought that about goes on from here.
  const isCutOff = host.signal.aborted || member.stopping !== undefined || link.peer.closed.aborted
  endStep(host, member, {})
  for (const controller of [turn.halt, turn.kill]) controller.abort(ended('The turn is over.'))
  member.turn = undefined
  member.activity = undefined
  host.emit({ type: 'turn_end', member: spec.name })
  if (!end && isCutOff) return
  if (!end && !wasInterrupted && member.refusal === undefined)
    return host.guard(() => fail(host, member, failure ?? 'Its turn failed.'))

  host.queue.withdrawAll(member)
  closeCalls(host, member, 'all')
  const report = end ? end.report : cutShortReport(member)
  if (report && !spec.isLead)
    host.post.deliver({ ...report, text: clip(report.text), id: reportId(member), from: spec.name, to: LEAD })
  writeEnd(host, member)
  // Mail that this turn left unread would start the same turn again, for ever.
  if (!turn.tookMail && !(resumed && end)) inbox.reclass('wake', 'silent', seqAtStart)
  if (member.refusal)
    host.emit({ type: 'notice', level: 'warning', member: spec.name, text: `Its turn was ended by ${member.refusal}` })
  if (member.phase === 'working') setPhase(host, member, 'idle')
  wake(host, member)
}

/** Runs `onTurnEnd`, and then `onMessage` on the report that it leaves. */
async function reviewEnd(host: Host, member: Member, text: string): Promise<TurnEnd> {
  const { spec } = member
  const end = await callHook(host.hooks.onTurnEnd, { text, report: reportOf(member, text) }, spec)
  if (!end.report || spec.isLead) return end
  const screened = await host.post.screenReport({ ...end.report, id: reportId(member), from: spec.name, to: LEAD })
  return { ...end, report: { ...end.report, text: screened } }
}

export function setPhase(host: Host, member: Member, phase: Member['phase']): void {
  member.phase = phase
  saveSoon(host)
  changed(host, member)
}

function reportOf({ spec, progress: { turn } }: Member, text: string): TurnEnd['report'] {
  if (spec.isLead || !turn || turn.toldLead) return undefined
  if (turn.onlyPeers) return text.trim() ? { type: 'report', text, delivery: 'later' } : undefined
  return { type: 'report', text: text.trim() ? text : '(The turn ended with no closing text.)', delivery: 'wake' }
}

const cutShortReport = ({ refusal }: Member): TurnEnd['report'] =>
  refusal
    ? { type: 'report', text: `(The turn was ended before its work was done, by ${refusal})`, delivery: 'wake' }
    : { type: 'report', text: '(The user interrupted this turn.)', delivery: 'silent' }

const clip = (text: string): string =>
  Buffer.byteLength(text) <= MAX_MESSAGE_BYTES
    ? text
    : `${Buffer.from(text).toString('utf8', 0, MAX_MESSAGE_BYTES - 100)}\n[Cut at the limit of 1 MiB.]`
