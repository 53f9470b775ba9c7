import { SwarmError } from '../errors.js'
import { Post } from '../mail/post.js'
import type { Reader } from '../mail/receive.js'
import type { Message } from '../shapes/message.js'
import { EVERYONE, LEAD, nameKey, USER } from '../shapes/names.js'
import { requireRunning, type Host } from './host.js'
import { writeMail } from './journal.js'
import { findMember, hasEnded, listNames, whileWaiting, type Member } from './member.js'

// The roster's side of mail: who can read, and where it goes.

export const createPost = (host: Host): Post =>
  new Post({
    hooks: host.hooks,
    redact: host.secrets.redact,
    requireRunning: () => requireRunning(host),
    nameOf: (name) => findMember(host, name).spec.name,
    recipients: (to, from) => recipients(host, to, from),
    store: (message) => store(host, message),
  })

export const readerOf = (host: Host, member: Member): Reader => ({
  inbox: member.inbox,
  listeners: member.mailListeners,
  take: (id) => void writeMail(host, member, [id]),
  whileWaiting: (wait) => whileWaiting(host, member, 'mail', wait),
})

/** Tells the lead, unless it is the lead that this is about. */
export function tellLead(host: Host, about: Member, text: string): void {
  if (!about.spec.isLead) host.post.deliver({ to: LEAD, text })
}

function store(host: Host, message: Message): void {
  const member = message.to === USER ? undefined : findMember(host, message.to)
  // A first message has a fixed id, and a crash may have come between storing it and noting that.
  if (member?.inbox.has(message.id)) return
  if (member) member.inbox.append(message)
  else host.userMail.append(message)
  const senderTurn = host.members.get(nameKey(message.from))?.progress.turn
  if (senderTurn && message.to === LEAD && message.type === 'text') senderTurn.toldLead = true
  host.emit({ type: 'message', message })
  if (member) host.onMail(member, message)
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
