import type { Peer } from '../channel/peer.js'
import type { RuntimeMethods } from '../channel/protocol.js'
import { nameKey } from '../shapes/names.js'
import { SwarmError } from '../errors.js'
import { Inbox } from '../mail/inbox.js'
import type { Message } from '../shapes/message.js'
import type { RunningMember } from '../plugin/backend.js'
import type { ToolInfo } from '../shapes/tool-info.js'
import type { Mark } from '../shapes/entry.js'
import { inboxPath, transcriptPath } from '../store/layout.js'
import { dropTornLine } from '../store/lines.js'
import type { MemberRecord } from '../store/team-file.js'
import { readTail, type OpenCall } from '../store/transcript.js'
import type { MemberState, MemberStatus } from '../shapes/events.js'
import type { Host } from './host.js'
import type { MemberSpec } from '../shapes/spec.js'
import { NO_USAGE } from '../shapes/usage.js'

/** A member's runtime, for as long as one backend start lasts. */
export interface Link extends Pick<RunningMember, 'pid'> {
  kill(): Promise<void>
  peer: Peer<RuntimeMethods>
}

export interface ActiveTurn {
  /** Ends its waits. */
  halt: AbortController
  /** Ends its running host tools, and interrupts the runtime. */
  kill: AbortController
  done: Promise<void>
  tookMail: boolean
  /** Set while a model call is in flight. */
  step?: { hasBegun?: boolean; listeners: ((outcome: { retryMs?: number }) => void)[] }
}

/** The host's side of a member. What must outlast the host is in `record` and `progress`. */
export interface Member {
  spec: MemberSpec
  /** The spec with the host's paths. */
  hostSpec: MemberSpec
  record: MemberRecord
  progress: Omit<Mark, 'inbox'>
  inbox: Inbox
  transcript: string
  openCalls: Map<string, OpenCall>
  phase: 'starting' | 'idle' | 'working' | 'stopped' | 'failed'
  waits: { person: number; lead: number; mail: number }
  mailListeners: Set<(message: Message) => void>
  link?: Link
  starting?: { abort: AbortController; done: Promise<void> }
  stopping?: Promise<void>
  turn?: ActiveTurn
  /** Fixed between compactions, so that providers' caches hold. */
  briefing?: { instructions: string; tools: ToolInfo[] }
  restarts: number
  activity?: string
  /** Why its last turn was cut short by `onStep`. */
  refusal?: string
}

/** Picks a member up where its transcript and inbox left off. */
export function openMember(host: Host, spec: MemberSpec, record: MemberRecord): Member {
  const transcript = transcriptPath(host.paths, spec.name)
  dropTornLine(host.disk, transcript)
  const { mark, open } = readTail(host.disk.fs, transcript)
  const run = host.file.run.number
  return {
    spec,
    hostSpec: spec,
    record,
    progress: { run, usage: mark?.run === run ? mark.usage : NO_USAGE, turns: mark?.turns ?? 0, turn: mark?.turn },
    inbox: new Inbox(
      host.disk,
      inboxPath(host.paths, spec.name),
      `${host.file.mailKey}/${nameKey(spec.name)}`,
      mark?.inbox,
    ),
    transcript,
    openCalls: new Map(open.map((entry) => [entry.call.id, entry])),
    phase: record.ended?.state ?? 'starting',
    waits: { person: 0, lead: 0, mail: 0 },
    mailListeners: new Set(),
    restarts: 0,
  }
}

export function findMember(host: Host, name: string): Member {
  const key = nameKey(name.trim().replace(/^@/, ''))
  const suffix = `@${host.name}`
  const member = host.members.get(key.endsWith(suffix) ? key.slice(0, -suffix.length) : key)
  if (member) return member
  throw new SwarmError(
    'UNKNOWN_MEMBER',
    `No member is named ${JSON.stringify(name.slice(0, 100))}. The team has: ${listNames(host)}.`,
  )
}

export const hasEnded = ({ phase }: Member): boolean => phase === 'stopped' || phase === 'failed'

export const listNames = (host: Host): string =>
  [...host.members.values()]
    .map((member) => (hasEnded(member) ? `${member.spec.name} (${member.phase})` : member.spec.name))
    .join(', ')

export function stateOf({ phase, waits }: Member): MemberState {
  if (phase !== 'working') return phase
  if (waits.person + waits.lead > 0) return 'waiting'
  return waits.mail > 0 ? 'idle' : 'working'
}

export function statusOf(member: Member): MemberStatus {
  const { name, agentId, backend, color, model } = member.spec
  const { mode, ended } = member.record
  const detail = ended?.reason ?? member.refusal ?? member.activity
  return {
    name,
    agentId,
    state: stateOf(member),
    mode,
    backendType: backend,
    pid: member.link?.pid,
    node: member.link && member.spec.node,
    usage: member.progress.usage,
    color,
    model,
    detail,
  }
}

export function changed(host: Host, member: Member): void {
  host.emit({ type: 'member_changed', member: statusOf(member) })
  host.checkQuiet()
}

export async function whileWaiting<T>(
  host: Host,
  member: Member,
  on: keyof Member['waits'],
  wait: Promise<T>,
): Promise<T> {
  member.waits[on]++
  changed(host, member)
  try {
    return await wait
  } finally {
    member.waits[on]--
    changed(host, member)
  }
}
