import type { Message } from '../shapes/message.js'
import { abortable } from '../waiting.js'
import type { Inbox } from './inbox.js'

/** What waiting for mail needs of a member. */
export interface Reader {
  inbox: Inbox
  /** Called with each message that arrives. */
  listeners: Set<(message: Message) => void>
  /** Moves an unread message into the member's history. */
  take(id: string): void
  /** Shows the member as idle until `wait` settles. */
  whileWaiting<T>(wait: Promise<T>): Promise<T>
}

/** Resolves with the next message that arrives for the member. */
function nextArrival(reader: Reader, signal: AbortSignal): Promise<Message> {
  let listener: (message: Message) => void
  const arrival = new Promise<Message>((resolve) => reader.listeners.add((listener = resolve)))
  return abortable(arrival, signal).finally(() => reader.listeners.delete(listener))
}

/** Takes the first unread or future message that matches into the member's history. Other mail stays unread. */
export function receive(reader: Reader, matches: (message: Message) => boolean, signal: AbortSignal): Promise<Message> {
  let listener: (message: Message) => void
  const found = new Promise<Message>((resolve, reject) => {
    const offer = (message: Message): boolean => {
      if (signal.aborted || !matches(message)) return false
      reader.listeners.delete(listener)
      if (reader.inbox.has(message.id)) reader.take(message.id)
      resolve(message)
      return true
    }
    listener = (message) => {
      try {
        if (message.delivery === 'record' || reader.inbox.has(message.id)) offer(message)
      } catch (error) {
        reject(error)
      }
    }
    for (const { message } of reader.inbox.unread()) if (offer(message)) return
    reader.listeners.add(listener)
  })
  return abortable(found, signal).finally(() => reader.listeners.delete(listener))
}

/** The unread mail from number `from` on, once there is some. A runtime applies its own predicate to it. */
export async function peek(
  reader: Reader,
  from: number,
  signal: AbortSignal,
): Promise<{ messages: Message[]; next: number }> {
  for (;;) {
    const messages = [...reader.inbox.unread()].filter(({ seq }) => seq >= from).map(({ message }) => message)
    if (messages.length > 0) return { messages, next: reader.inbox.nextSeq }
    await reader.whileWaiting(nextArrival(reader, signal))
  }
}
