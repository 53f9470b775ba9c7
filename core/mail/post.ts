import { randomUUID } from 'node:crypto'
import { messageOf, SwarmError } from '../errors.js'
import { MAX_MESSAGE_BYTES } from '../limits.js'
import type { Hooks } from '../plugin/hook-types.js'
import { callHook } from '../plugin/hooks.js'
import type { Message, Outgoing } from '../shapes/message.js'
import { HOST, LEAD, USER } from '../shapes/names.js'
import { oneAtATime } from '../waiting.js'

/** What mail needs of the team. */
export interface PostHost {
  hooks: Hooks
  redact(text: string): string
  /** Throws unless the team can take mail. */
  requireRunning(): void
  /** A member's name as the roster spells it. Throws if there is no such member. */
  nameOf(member: string): string
  /** The names that an address stands for. Throws if none of them can read mail. */
  recipients(to: string, from: string | undefined): string[]
  /** Writes a message to its reader's inbox, and tells those who wait for it. */
  store(message: Message): void
}

/** With an `id`, storing it a second time does nothing. `isDeclared` marks a prompt from the config. */
type Draft = Outgoing & { id?: string; isDeclared?: boolean }

/** The mail that holds a member's or the user's own words, and so goes through `onMessage`. */
const SCREENED = new Set<Message['type']>(['text', 'report', 'task_notification'])
const MAX_COPIED_CHARS = 8000

/** The way of all mail into an inbox. */
export class Post {
  readonly #host: PostHost
  readonly #senders = new Map<string, ReturnType<typeof oneAtATime>>()

  constructor(host: PostHost) {
    this.#host = host
  }

  /** Passes a message through `onMessage` and stores it. Order holds for each sender, however slow a tap is. */
  async send(draft: Draft): Promise<Message[]> {
    const host = this.#host
    host.requireRunning()
    checkSize(draft.text)
    const from = draft.from === undefined || draft.from === USER ? draft.from : host.nameOf(draft.from)
    if (from === undefined || !SCREENED.has(draft.type ?? 'text'))
      return host.recipients(draft.to, from).map((to) => this.deliver({ ...draft, from, to }))

    const inOrder = this.#senders.get(from) ?? oneAtATime()
    this.#senders.set(from, inOrder)
    return inOrder(async () => {
      const passed: Message[] = []
      // Nothing is stored until every copy has passed, so that a refusal means that nobody got it.
      for (const to of host.recipients(draft.to, from)) {
        const original = address({ ...draft, from, to })
        const { text } = await callHook(host.hooks.onMessage, structuredClone(original))
        checkSize(text)
        passed.push({ ...original, text })
      }
      host.requireRunning()
      const current = new Set(host.recipients(draft.to, from))
      const stored = passed.filter(({ to }) => current.has(to)).map((message) => this.#store(message))
      // The lead has its own copy of a broadcast.
      if (from === USER && !draft.isDeclared && !current.has(LEAD))
        for (const message of stored) this.#copyToLead(message)
      return stored
    })
  }

  /** So that the lead does not undo what the user asked of a teammate. */
  #copyToLead({ to, text, delivery }: Message): void {
    if (to === USER || delivery === 'record') return
    const shown =
      text.length > MAX_COPIED_CHARS
        ? `${text.slice(0, MAX_COPIED_CHARS).replace(/\p{Surrogate}$/u, '')}\n[Cut. ${to} has the rest.]`
        : text
    this.deliver({
      to: LEAD,
      text: `The user wrote to ${to}, who will act on it. Do not repeat or undo it:\n${shown}`,
      delivery: 'silent',
    })
  }

  /** A report's text, as `onMessage` leaves it. Its reader may be waiting, so a refusal takes the text's place. */
  async screenReport(report: Draft): Promise<string> {
    try {
      return (await callHook(this.#host.hooks.onMessage, address(report))).text
    } catch (error) {
      return `(This report was withheld by ${messageOf(error)})`
    }
  }

  /** Stores a message of the host's own making, at once. */
  deliver(draft: Draft): Message {
    return this.#store(address(draft))
  }

  /** Drops what is kept for a sender that has left the roster. */
  forget(name: string): void {
    this.#senders.delete(name)
  }

  #store(draft: Message): Message {
    const message = { ...draft, text: this.#host.redact(draft.text) }
    this.#host.store(message)
    return message
  }
}

function address({ id = randomUUID(), type = 'text', from = HOST, to, text, data, delivery = 'wake' }: Draft): Message {
  return { id, type, from, to, at: Date.now(), text, delivery, ...(data && { data }) }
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
