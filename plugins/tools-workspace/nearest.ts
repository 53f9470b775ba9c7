import { placesOf } from './places.js'

/** The places of a first and a last character. */
export interface Span {
  start: number
  end: number
}

const BUCKET_BITS = 18
/** The share of a text's runs of three characters that a stretch must have to be called near. */
const MIN_SHARE = 0.4

/** The stretch of `text` that is most like `wanted`, white space aside, if any is like it. It takes linear time. */
export function nearest(wanted: string, text: string): (Span & { onlySpaceDiffers: boolean }) | undefined {
  const [needle, hay] = [withoutSpace(wanted), withoutSpace(text)]
  if (!needle) return undefined
  const [exact] = placesOf(needle, hay, 1)
  const first = exact ?? mostAlike(needle, hay)
  if (first === undefined) return undefined
  const start = skip(text, 0, first)
  const end = skip(text, start, Math.min(needle.length, hay.length - first) - 1)
  return { start, end, onlySpaceDiffers: exact !== undefined }
}

/** Slides a window of the needle's length along, and counts the runs of three characters that the two share. */
function mostAlike(needle: string, hay: string): number | undefined {
  const width = needle.length - 2
  const lacking = new Int32Array(1 << BUCKET_BITS)
  const change = (bucket: number, by: number): number => (lacking[bucket] = (lacking[bucket] ?? 0) + by)
  for (let at = 0; at < width; at++) change(bucketAt(needle, at), 1)
  let [shared, most, first, last] = [0, 0, 0, 0]
  for (let at = 0; width > 0 && at < hay.length - 2; at++) {
    if (at >= width && change(bucketAt(hay, at - width), 1) > 0) shared--
    if (change(bucketAt(hay, at), -1) >= 0) shared++
    if (shared > most) {
      most = shared
      first = last = at
    } else if (shared === most && last === at - 1) last = at
  }
  // Neighbouring windows often tie, and the middle one covers the match best.
  return most && most >= width * MIN_SHARE ? Math.max(0, ((first + last) >> 1) - width + 1) : undefined
}

const bucketAt = (text: string, at: number): number =>
  Math.imul((text.charCodeAt(at) << 16) ^ (text.charCodeAt(at + 1) << 8) ^ text.charCodeAt(at + 2), 0x9e3779b1) >>>
  (32 - BUCKET_BITS)

const isSpace = (code: number): boolean =>
  code <= 32 || (code >= 0xa0 && (code === 0xa0 || code === 0x202f || code === 0x3000 || code === 0xfeff))

/** `replace` takes seconds on millions of words. */
function withoutSpace(text: string): string {
  const kept = new Uint16Array(text.length)
  let length = 0
  for (let at = 0; at < text.length; at++) if (!isSpace(text.charCodeAt(at))) kept[length++] = text.charCodeAt(at)
  return Buffer.from(kept.buffer, 0, length * 2).toString('utf16le')
}

/** The place of the character that follows `count` others from `from` on, white space aside. */
function skip(text: string, from: number, count: number): number {
  let at = from
  for (let left = count; at < text.length; at++) if (!isSpace(text.charCodeAt(at)) && left-- === 0) break
  return at
}
