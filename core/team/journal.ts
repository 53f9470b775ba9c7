import { HOST, LEAD, USER } from '../shapes/names.js'
import { CUT_OFF } from '../runtime/call.js'
import {
  textOf,
  type MailEntry,
  type Mark,
  type ReplyPart,
  type ResultEntry,
  type ToolResult,
  type TranscriptLine,
} from '../shapes/entry.js'
import { toLine } from '../store/log.js'
import { toolNamed } from '../runtime/tool-names.js'
import type { Host } from './host.js'
import type { Member } from './member.js'

// Every write to a member's transcript. Each is on disk before anyone acts on it.

const write = (host: Host, member: Member, line: TranscriptLine): void =>
  host.disk.append(member.transcript, toLine(line))
const markOf = ({ progress: { run, usage, turns, turn }, inbox }: Member): Mark => ({
  run,
  usage,
  turns,
  turn,
  inbox: inbox.cursor(),
})

/** The one line that both holds the messages and moves the inbox's cursor, so that each enters the history once. */
export function writeMail(host: Host, member: Member, ids: string[]): MailEntry {
  const messages = ids.flatMap((id) => member.inbox.take(id) ?? [])
  const { turn } = member.progress
  if (turn && messages.some(({ from, delivery }) => delivery === 'wake' && [LEAD, USER, HOST].includes(from)))
    turn.onlyPeers = false
  if (member.turn) member.turn.tookMail = true
  const entry: MailEntry = { kind: 'mail', at: Date.now(), messages }
  write(host, member, { ...entry, mark: markOf(member) })
  return entry
}

export function writeReply(host: Host, member: Member, parts: ReplyPart[]): void {
  // A provider refuses reasoning that no longer fits its signature.
  const storable = (part: ReplyPart): ReplyPart =>
    part.type === 'reasoning' && host.secrets.mask(part.text) !== part.text ? { ...part, meta: undefined } : part
  for (const call of parts) if (call.type === 'call') member.openCalls.set(call.id, { call, began: false })
  write(host, member, { kind: 'reply', at: Date.now(), parts: parts.map(storable), mark: markOf(member) })
  const text = textOf(parts)
  if (text.trim()) host.emit({ type: 'text', member: member.spec.name, text })
}

export function writeBegan(host: Host, member: Member, open: { call: { id: string }; began: boolean }): void {
  write(host, member, { kind: 'began', at: Date.now(), callId: open.call.id })
  open.began = true
}

export function writeResult(host: Host, member: Member, callId: string, result: ToolResult): ResultEntry {
  const call = member.openCalls.get(callId)?.call
  const entry: ResultEntry = { kind: 'result', at: Date.now(), callId, name: call?.name ?? '', ...result }
  // A call that was given up on may still finish. Its result is already written.
  if (!call) return entry
  write(host, member, entry)
  member.openCalls.delete(callId)
  member.activity = undefined
  host.emit({
    type: 'tool_end',
    member: member.spec.name,
    callId,
    toolName: toolNamed(call.name, member.briefing?.tools ?? [], host.tools)?.name ?? call.name,
    input: call.input,
    text: result.text,
    isError: result.isError ?? false,
  })
  return entry
}

/** Providers refuse a history in which a call has no result. Calls that never began stay open unless `all` is set. */
export function closeCalls(host: Host, member: Member, which: 'begun' | 'all'): void {
  for (const [callId, { began }] of member.openCalls) {
    if (began || which === 'all')
      writeResult(host, member, callId, {
        text: began ? CUT_OFF : 'This call was not run: the turn ended first.',
        isError: true,
      })
  }
}

export function writeSummary(host: Host, member: Member, text: string, keep: number): void {
  write(host, member, { kind: 'summary', at: Date.now(), text, keep, mark: markOf(member) })
}

export function writeEnd(host: Host, member: Member): void {
  member.progress.turn = undefined
  member.progress.turns++
  write(host, member, { kind: 'end', at: Date.now(), mark: markOf(member) })
}
