import { createHmac } from 'node:crypto'
import * as z from 'zod'
import { damaged, type Disk } from '../store/disk.js'
import { dropTornLine, linesFrom, placeOf, sizeOf } from '../store/lines.js'
import { parseLine } from '../store/log.js'
import { message, type Cursor, type Message } from '../shapes/message.js'

interface Unread {
  message: Message
  seq: number
  offset: number
  /** The `delivery` that still applies: a message wakes its reader only once. */
  urgency: Message['delivery']
}

const signedMessage = message.extend({ seq: z.int() })
const SIGNATURE = /,"mac":"([\w-]{22})"}\r?$/
const SIGNATURE_ROOM = 40

/**
 * One member's mailbox. Lines are numbered and signed, so that after a resume
 * a line that the host did not write, or a copy of one that it did, still counts for nothing.
 */
export class Inbox {
  readonly #disk: Disk
  readonly #path: string
  readonly #key: string
  readonly #unread = new Map<string, Unread>()
  readonly #takenEarly = new Set<number>()
  readonly #counts = { wake: 0, later: 0, silent: 0, record: 0 }
  #nextSeq: number
  #size: number

  constructor(disk: Disk, path: string, key: string, from: Cursor = { offset: 0, seq: 1 }) {
    this.#disk = disk
    this.#path = path
    this.#key = key
    this.#nextSeq = from.seq
    dropTornLine(disk, path)
    this.#size = sizeOf(disk.fs, path)
    this.#load(from)
  }

  #load({ offset, skip = [] }: Cursor): void {
    const { fs, warn } = this.#disk
    for (const seq of skip) this.#takenEarly.add(seq)
    let foreign: number | undefined
    const place = (at: number): string => placeOf(fs, this.#path, at)
    const warnOfForeign = (at: number): void => warn(`Ignored ${place(at)}, which the host did not write.`)
    for (const line of linesFrom(fs, this.#path, offset)) {
      const signed = this.#isSigned(line.text) ? parseLine(fs, this.#path, line, signedMessage) : undefined
      if (!signed || signed.seq < this.#nextSeq) {
        foreign ??= line.offset
        continue
      }
      const { seq, ...stored } = signed
      if (foreign !== undefined && seq > this.#nextSeq) throw damaged(place(foreign), 'a message is missing there')
      if (foreign !== undefined) warnOfForeign(foreign)
      foreign = undefined
      this.#nextSeq = seq + 1
      if (!this.#takenEarly.has(seq)) this.#hold(stored, seq, line.offset)
    }
    if (foreign !== undefined) warnOfForeign(foreign)
  }

  #sign(body: string): string {
    return createHmac('sha256', this.#key).update(body).digest('base64url').slice(0, 22)
  }

  #isSigned(text: string): boolean {
    const match = SIGNATURE.exec(text.slice(-SIGNATURE_ROOM))
    return match !== null && match[1] === this.#sign(text.slice(0, -match[0].length))
  }

  #hold(held: Message, seq: number, offset: number): void {
    if (held.delivery === 'record') return
    this.#unread.set(held.id, { message: held, seq, offset, urgency: held.delivery })
    this.#counts[held.delivery]++
  }

  /** The message is on disk when this returns. */
  append(added: Message): void {
    const body = this.#disk.redact(JSON.stringify({ ...added, seq: this.#nextSeq })).slice(0, -1)
    const offset = sizeOf(this.#disk.fs, this.#path)
    // Whatever someone else appended may lack its newline.
    const line = `${offset === this.#size ? '' : '\n'}${body},"mac":"${this.#sign(body)}"}\n`
    this.#disk.append(this.#path, line)
    this.#size = offset + Buffer.byteLength(line)
    this.#hold(added, this.#nextSeq++, offset)
  }

  has(id: string): boolean {
    return this.#unread.has(id)
  }

  holds(urgency: 'wake' | 'later'): boolean {
    return this.#counts[urgency] > 0
  }

  /** The number that the next message gets. */
  get nextSeq(): number {
    return this.#nextSeq
  }

  *unread(): Generator<{ message: Message; seq: number }> {
    yield* this.#unread.values()
  }

  /** Changes how urgent the unread mail is, up to the message before `beforeSeq`. */
  reclass(from: 'wake' | 'later', to: 'wake' | 'silent', beforeSeq = Infinity): void {
    for (const unread of this.#unread.values()) {
      if (unread.urgency !== from || unread.seq >= beforeSeq) continue
      unread.urgency = to
      this.#counts[from]--
      this.#counts[to]++
    }
  }

  take(id: string): Message | undefined {
    const unread = this.#unread.get(id)
    if (!unread) return undefined
    this.#unread.delete(id)
    this.#counts[unread.urgency]--
    this.#takenEarly.add(unread.seq)
    return unread.message
  }

  cursor(): Cursor {
    const [first] = this.#unread.values()
    const { offset, seq } = first ?? { offset: this.#size, seq: this.#nextSeq }
    for (const taken of this.#takenEarly) if (taken < seq) this.#takenEarly.delete(taken)
    return this.#takenEarly.size > 0 ? { offset, seq, skip: [...this.#takenEarly] } : { offset, seq }
  }
}
