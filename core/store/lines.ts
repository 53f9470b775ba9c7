import type { FileSystem } from '../system.js'
import { ifThere, type Disk } from './disk.js'

export interface Line {
  text: string
  /** Where the line starts, and where the next one does, in bytes. */
  offset: number
  end: number
}

const NEWLINE = 10
const FIRST_CHUNK = 8 * 1024
const LARGEST_CHUNK = 1024 * 1024

export const sizeOf = (fs: FileSystem, path: string): number => fs.statSync(path, { throwIfNoEntry: false })?.size ?? 0

/** Holds no descriptor between chunks, so that a reader may stop or pause anywhere. */
function readChunk(fs: FileSystem, path: string, start: number, length: number): Buffer {
  const descriptor = ifThere(() => fs.openSync(path, 'r'))
  if (descriptor === undefined) return Buffer.alloc(0)
  try {
    const chunk = Buffer.allocUnsafe(length)
    return chunk.subarray(0, fs.readSync(descriptor, chunk, 0, length, start))
  } finally {
    fs.closeSync(descriptor)
  }
}

/** The whole lines from a byte offset on. A last line with no newline is still being written, or torn. */
export function* linesFrom(fs: FileSystem, path: string, start = 0): Generator<Line> {
  const size = sizeOf(fs, path)
  for (let offset = start, length = FIRST_CHUNK; offset < size;) {
    const chunk = readChunk(fs, path, offset, Math.min(length, size - offset))
    let from = 0
    for (let to = chunk.indexOf(NEWLINE); to !== -1; from = to + 1, to = chunk.indexOf(NEWLINE, from)) {
      if (to > from) yield { text: chunk.toString('utf8', from, to), offset: offset + from, end: offset + to + 1 }
    }
    if (chunk.length < length) return
    offset += from
    if (from === 0 || length < LARGEST_CHUNK) length *= 2
  }
}

/** The whole lines before a byte offset, last first. */
export function* linesBefore(fs: FileSystem, path: string, before = sizeOf(fs, path)): Generator<Line> {
  for (let end = before, length = FIRST_CHUNK; end > 0;) {
    const start = Math.max(0, end - length)
    const chunk = readChunk(fs, path, start, end - start)
    const endBefore = end
    for (let to = chunk.lastIndexOf(NEWLINE); to !== -1;) {
      const from = to === 0 ? 0 : chunk.lastIndexOf(NEWLINE, to - 1) + 1
      if (from === 0 && start > 0) break
      if (to > from) yield { text: chunk.toString('utf8', from, to), offset: start + from, end: start + to + 1 }
      end = start + from
      to = from - 1
    }
    if (start === 0) return
    if (end === endBefore || length < LARGEST_CHUNK) length *= 2
  }
}

/** `path:line` for the line that starts at a byte offset. */
export function placeOf(fs: FileSystem, path: string, offset: number): string {
  let line = 1
  for (let start = 0; start < offset; start += LARGEST_CHUNK) {
    const chunk = readChunk(fs, path, start, Math.min(LARGEST_CHUNK, offset - start))
    for (let at = chunk.indexOf(NEWLINE); at !== -1; at = chunk.indexOf(NEWLINE, at + 1)) line++
  }
  return `${path}:${line}`
}

/** Cuts off a last line that a crash left unfinished, so that the next append starts a line of its own. */
export function dropTornLine({ fs, warn }: Disk, path: string): void {
  const size = sizeOf(fs, path)
  if (size === 0 || readChunk(fs, path, size - 1, 1)[0] === NEWLINE) return
  const [last] = linesBefore(fs, path, size)
  fs.truncateSync(path, last?.end ?? 0)
  warn(`Dropped a torn last line from ${path}.`)
}
