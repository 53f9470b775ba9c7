import type { LanguageModelV3Message } from '@ai-sdk/provider'
import type { HistoryEntry, MemberSpec, Turn } from '../../core/index.js'
import { toMessages } from './prompt.js'
import { CHARS_PER_TOKEN, sizeOf, sum } from './size.js'

const MAX_TOKENS = 150_000
const SHARE_OF_WINDOW = 0.8
// Where instructions and tools alone fill the limit, every step would otherwise need a summary.
const LEAST_ROOM = 1000 * CHARS_PER_TOKEN

/** Outlives a turn. `ratio` is how many times our estimate the provider last counted, and never under 1. */
export interface Gauge {
  ratio: number
}

/** What a model is sent during one turn, and its size. Each entry is measured once. */
export class Context {
  instructions: string
  entries: HistoryEntry[] = []
  messages: LanguageModelV3Message[] = []
  /** Of the entries, in characters. */
  size = 0
  /** Set while the entries are only on disk. `size` is then as it last was. */
  isDropped = false
  readonly #limit: number
  readonly #toolsSize: number
  readonly #gauge: Gauge

  constructor(turn: Turn, { contextWindow = Infinity }: MemberSpec, gauge: Gauge) {
    this.instructions = turn.instructions
    this.#limit = Math.min(MAX_TOKENS, contextWindow * SHARE_OF_WINDOW) * CHARS_PER_TOKEN
    this.#toolsSize = JSON.stringify(turn.tools).length
    this.#gauge = gauge
  }

  /** The size that the entries may reach. */
  get room(): number {
    return Math.max(this.#limit / this.#gauge.ratio - this.instructions.length - this.#toolsSize, LEAST_ROOM)
  }

  drop(): void {
    this.entries = []
    this.messages = []
    this.isDropped = true
  }

  add(entries: HistoryEntry[]): void {
    if (this.isDropped) return
    for (const entry of entries) this.entries.push(entry)
    for (const message of toMessages(entries)) this.messages.push(message)
    this.size += sum(entries.map(sizeOf))
  }

  replace(entries: HistoryEntry[]): void {
    this.drop()
    this.isDropped = false
    this.size = 0
    this.add(entries)
  }

  /** Takes the provider's count of all that is here now. */
  counted(inputTokens: number): void {
    const estimate = this.instructions.length + this.#toolsSize + this.size
    this.#gauge.ratio = Math.max(1, (inputTokens * CHARS_PER_TOKEN) / estimate)
  }
}
