import { randomUUID } from 'node:crypto'
import { EVERYONE, HOST, LEAD, nameKey, USER } from '../shapes/names.js'
import { messageOf, SwarmError } from '../errors.js'
import { MAX_MESSAGE_BYTES } from '../limits.js'
import { callHook } from '../plugin/hooks.js'
import { requireRunning, type Host } from '../team/host.js'
import { findMember, hasEnded, listNames, type Member } from '../team/member.js'
import { oneAtATime } from '../waiting.js'
import type { Message } from '../shapes/message.js'

export interface Outgoing extends Partial<Pick<Message, 'type' | 'data' | 'delivery'>> {
  /** A name, an agent id, `user`, or `all` for every other member. */
  to: string
  text: string
  /** A member's name or `user`. Default: a notice from the host, which `onMessage` does not see. */
  from?: string
}

/** The mail that holds a member's or the user's own words, and so goes through `onMessage`. */
const SCREENED = new Set<Message['type']>(['text', 'report', 'task_notification'])

type Draft = Outgoing & { id?: string }

/** Passes a message through `onMessage` and stores it. Order holds for each sender, however slow a tap is. */
export async function send(host: Host, draft: Draft): Promise<Message[]> {
  requireRunning(host)
  checkSize(draft.text)
  const from = draft.from === undefined || draft.from === USER ? draft.from : findMember(host, draft.from).spec.name
  if (from === undefined || !SCREENED.has(draft.type ?? 'text')) {
    return recipients(host, draft.to, from).map((to) => store(host, address({ ...draft, from, to })))
  }
  const inOrder = host.senders.get(from) ?? oneAtATime()
  host.senders.set(from, inOrder)
  return inOrder(async () => {
    const passed: Message[] = []
    // Nothing is stored until every copy has passed, so that a refusal means that nobody got it.
    for (const to of recipients(host, draft.to, from)) {
      const original = address({ ...draft, from, to })
      const { text } = await callHook(host.hooks.onMessage, original)
      checkSize(text)
      passed.push({ ...original, text })
    }
    requireRunning(host)
    const current = new Set(recipients(host, draft.to, from))
    return passed.filter(({ to }) => current.has(to)).map((message) => store(host, message))
  })
}

/** A report's text, as `onMessage` leaves it. Its reader may be waiting, so a refusal takes the text's place. */
export async function screenReport(host: Host, report: Draft): Promise<string> {
  try {
    return (await callHook(host.hooks.onMessage, address(report))).text
  } catch (error) {
    return `(This report was withheld by ${messageOf(error)})`
  }
}

/** Stores a message of the host's own making, at once. */
export const deliver = (host: Host, draft: Draft): Message => store(host, address(draft))

/** Tells the lead, unless it is the lead that this is about. */
export function tellLead(host: Host, about: Member, text: string, delivery: Message['delivery'] = 'wake'): void {
  if (!about.spec.isLead) deliver(host, { to: LEAD, text, delivery })
}

function address({ id = randomUUID(), type = 'text', from = HOST, to, text, data, delivery = 'wake' }: Draft): Message {
  return { id, type, from, to, at: Date.now(), text, delivery, ...(data && { data }) }
}

function store(host: Host, draft: Message): Message {
  const message = { ...draft, text: host.secrets.redact(draft.text) }
  const member = message.to === USER ? undefined : findMember(host, message.to)
  // A first message has a fixed id, and a crash may have come between storing it and noting that.
  if (member?.inbox.has(message.id)) return message
  if (member) member.inbox.append(message)
  else host.userMail.append(message)
  const senderTurn = host.members.get(nameKey(message.from))?.progress.turn
  if (senderTurn && message.to === LEAD && message.type === 'text') senderTurn.toldLead = true
  host.emit({ type: 'message', message })
  if (member) host.onMail(member, message)
  return message
}

function recipients(host: Host, to: string, from: string | undefined): string[] {
  if (nameKey(to) === USER) return [USER]
  if (nameKey(to) === EVERYONE) {
    const others = [...host.members.values()].filter((member) => !hasEnded(member) && member.spec.name !== from)
    if (others.length === 0) throw new SwarmError('UNKNOWN_MEMBER', 'Nobody else is running in this team.')
    return others.map(({ spec }) => spec.name)
  }
  const member = findMember(host, to)
  // The user's mail starts a failed member again, and a failed lead's mail waits for that.
  const canRead = !hasEnded(member) || (member.phase === 'failed' && (from === USER || member.spec.isLead))
  if (!canRead)
    throw new SwarmError(
      'MEMBER_ENDED',
      `${member.spec.name} has ${member.phase}, and reads no mail. The team has: ${listNames(host)}.`,
    )
  return [member.spec.name]
}

export function checkSize(text: string): void {
  const bytes = Buffer.byteLength(text)
  if (bytes <= MAX_MESSAGE_BYTES) return
  const size = bytes.toLocaleString('en')
  throw new SwarmError(
    'MESSAGE_TOO_LONG',
    `This text has ${size} bytes, and the limit is 1 MiB. Put it in a file, and send the path.`,
  )
}
