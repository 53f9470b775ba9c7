import type { Host } from '../team/host.js'
import { writeMail } from '../team/journal.js'
import { whileWaiting, type Member } from '../team/member.js'
import { abortable } from '../waiting.js'
import type { Message } from '../shapes/message.js'

/** Resolves with the next message that arrives for the member. */
function nextArrival(member: Member, signal: AbortSignal): Promise<Message> {
  let listener: (message: Message) => void
  const arrival = new Promise<Message>((resolve) => member.mailListeners.add((listener = resolve)))
  return abortable(arrival, signal).finally(() => member.mailListeners.delete(listener))
}

/** Takes the first unread or future message that matches into the member's history. Other mail stays unread. */
export function receive(
  host: Host,
  member: Member,
  matches: (message: Message) => boolean,
  signal: AbortSignal,
): Promise<Message> {
  let listener: (message: Message) => void
  const found = new Promise<Message>((resolve, reject) => {
    const offer = (message: Message): boolean => {
      if (signal.aborted || !matches(message)) return false
      member.mailListeners.delete(listener)
      if (member.inbox.has(message.id)) writeMail(host, member, [message.id])
      resolve(message)
      return true
    }
    listener = (message) => {
      try {
        if (message.delivery === 'record' || member.inbox.has(message.id)) offer(message)
      } catch (error) {
        reject(error)
      }
    }
    for (const { message } of member.inbox.unread()) if (offer(message)) return
    member.mailListeners.add(listener)
  })
  return abortable(found, signal).finally(() => member.mailListeners.delete(listener))
}

/** The unread mail from number `from` on, once there is some. A runtime applies its own predicate to it. */
export async function peek(
  host: Host,
  member: Member,
  from: number,
  signal: AbortSignal,
): Promise<{ messages: Message[]; next: number }> {
  for (;;) {
    const messages = [...member.inbox.unread()].filter(({ seq }) => seq >= from).map(({ message }) => message)
    if (messages.length > 0) return { messages, next: member.inbox.nextSeq }
    await whileWaiting(host, member, 'mail', nextArrival(member, signal))
  }
}
