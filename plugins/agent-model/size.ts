import type { HistoryEntry } from '../../core/index.js'

/** Sizes are in characters. This is a guess, which the provider's own count corrects. */
export const CHARS_PER_TOKEN = 4
export const IMAGE_CHARS = 1500 * CHARS_PER_TOKEN
const FRAME_CHARS = 40
const SHORTEST_CUT = 200

export const sum = (numbers: number[]): number => numbers.reduce((total, each) => total + each, 0)

/** The lengths of the texts in an entry that may be cut. A reply goes back to its provider as it came. */
function lengthsOf(entry: HistoryEntry): number[] {
  if (entry.kind === 'reply') return []
  return entry.kind === 'mail' ? entry.messages.map(({ text }) => text.length) : [entry.text.length]
}

export function sizeOf(entry: HistoryEntry): number {
  const lengths =
    entry.kind === 'reply'
      ? entry.parts.map((part) => (part.type === 'call' ? JSON.stringify(part.input ?? {}) : part.text).length)
      : lengthsOf(entry)
  const images = entry.kind === 'result' ? (entry.images?.length ?? 0) : 0
  return sum(lengths) + lengths.length * FRAME_CHARS + images * IMAGE_CHARS
}

/** Takes the middle out of a text that is too long, and says so. */
export function cut(text: string, max: number): string {
  if (text.length <= max) return text
  const note = `\n[The middle of these ${text.length} characters was cut to fit your context.]\n`
  const half = Math.max(1, Math.floor((max - note.length) / 2))
  // Providers refuse half of a surrogate pair.
  return text.slice(0, half).replace(/[\ud800-\udbff]$/, '') + note + text.slice(-half).replace(/^[\udc00-\udfff]/, '')
}

/** The length to cut texts to, so that together they fit and the short ones stay whole. */
export function fairShare(lengths: number[], room: number): number {
  let left = room
  for (const [index, length] of lengths.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (lengths.length - index))
    if (length > share) return Math.max(share, SHORTEST_CUT)
    left -= length
  }
  return Infinity
}

/** The same entries, without images and with their longest texts cut. */
export function shorten(entries: HistoryEntry[], room: number): HistoryEntry[] {
  const replies = sum(entries.filter(({ kind }) => kind === 'reply').map(sizeOf))
  const max = fairShare(entries.flatMap(lengthsOf), room - replies)
  return entries.map((entry) => {
    if (entry.kind === 'reply') return entry
    if (entry.kind === 'mail')
      return { ...entry, messages: entry.messages.map((message) => ({ ...message, text: cut(message.text, max) })) }
    const text = cut(entry.text, max)
    return entry.kind === 'result' && entry.images?.length
      ? { ...entry, images: undefined, text: `${text}\n[Its images were left out to fit your context.]` }
      : { ...entry, text }
  })
}
