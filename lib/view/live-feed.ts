import { HOST, type MemberStatus, type SwarmEvent } from '../../core/index.js'
import { Feed } from './feed.js'
import { briefItem, callOf, FEED, type Happening } from './items.js'
import { listOf, noticeOf } from './notices.js'
import { readPast, type Files } from './past.js'
import type { Item } from './shape.js'
import { AS_WRITTEN, type Wording } from './text.js'

/** Copies of one piece of mail reach their inboxes within this long. */
const SAME_MAIL_MS = 1000

/**
 * The feed of a running host. Until it is first read, it keeps only what is in no transcript.
 * Then it reads the rest from disk, and follows events from there.
 */
export class LiveFeed {
  #feed = new Feed()
  #isOpen = false
  #count = 0
  #lastMail?: { happening: Happening; readers: string[] }
  /** The calls under way, by member and id. */
  readonly #running = new Map<string, Pick<Happening, 'key' | 'at' | 'text'>>()
  readonly #prefix = Date.now().toString(36)
  readonly #wording: Wording

  constructor(wording: Wording) {
    this.#wording = wording
  }

  /** `earlier` is what happened before the first event that this was given. */
  open(files: Files, members: MemberStatus[], earlier: Happening[]): void {
    const noticed = new Set<Happening>(this.#feed.items())
    this.#feed = new Feed()
    this.#isOpen = true
    for (const happening of readPast(files, members, [...earlier, ...noticed])) {
      const { member, callId, kind, result } = happening
      if (kind === 'call' && !result) this.#running.set(`${member} ${callId}`, happening)
      this.#feed.put(noticed.has(happening) ? happening : briefItem(happening, this.#wording))
    }
  }

  items(): Item[] {
    return this.#feed.items()
  }

  record(event: SwarmEvent): void {
    const notice = noticeOf(event)
    // This is how a plugin hands the user a link with a token in it. It is redacted where it leaves the
    // process, which would miss a key that had been cut.
    const isLink = event.type === 'notice' && event.level === 'info' && event.text.length <= FEED.text
    const wording = isLink ? AS_WRITTEN : this.#wording
    const happening = notice
      ? { ...this.#stamp(event), kind: 'notice' as const, ...notice }
      : this.#isOpen && this.#follow(event)
    if (happening) this.#feed.put(briefItem(happening, wording))
  }

  #stamp({ at }: SwarmEvent): Pick<Item, 'key' | 'at'> {
    return { key: `${this.#prefix}-${this.#count++}`, at }
  }

  #follow(event: SwarmEvent): Happening | undefined {
    switch (event.type) {
      case 'text':
        return { ...this.#stamp(event), kind: 'say', member: event.member, text: event.text.trim() }
      case 'tool_start': {
        const { member, callId, toolName: tool, description } = event
        if (tool === 'SendMessage') return undefined
        const { key, at } = this.#running.get(`${member} ${callId}`) ?? this.#stamp(event)
        const text = description.startsWith(`${tool} `) ? description.slice(tool.length + 1) : description
        this.#running.set(`${member} ${callId}`, { key, at, text })
        return { key, at, kind: 'call', member, tool, text }
      }
      case 'tool_end': {
        const { member, callId, toolName, input, isError } = event
        const began = this.#running.get(`${member} ${callId}`)
        this.#running.delete(`${member} ${callId}`)
        if (toolName === 'SendMessage' && !isError && !began) return undefined
        const call = callOf(toolName, input)
        const { key, at, text } = began ?? { ...this.#stamp(event), text: call.text }
        return { ...call, key, at, text, member, result: { text: event.text, isError } }
      }
      case 'message':
        return this.#mail(event)
      default:
        return undefined
    }
  }

  /** Mail to everyone is one item. */
  #mail(event: Extract<SwarmEvent, { type: 'message' }>): Happening | undefined {
    const { type, from, to, text, delivery } = event.message
    if (type !== 'text' || delivery !== 'wake' || from === HOST) return undefined
    const last = this.#lastMail
    const isCopy = last?.happening.member === from && last.happening.text === text && !last.readers.includes(to)
    if (isCopy && event.at - last.happening.at < SAME_MAIL_MS) {
      last.readers.push(to)
      return { ...last.happening, to: listOf(last.readers) }
    }
    const happening: Happening = { ...this.#stamp(event), kind: 'mail', member: from, to, text }
    this.#lastMail = { happening, readers: [to] }
    return happening
  }
}
