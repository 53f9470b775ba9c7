import { createReadStream } from 'node:fs'
import { stat } from 'node:fs/promises'
import { join } from 'node:path'
import { SwarmError, type AuditEntry, type TeamPaths } from '../../core/index.js'

const NEWLINE = 10
const CHUNK_BYTES = 1024 * 1024

/** What has been made of the audit log up to a byte offset. */
export interface Reading<State> {
  offset: number
  state: State
}

/** A line of the log, which is parsed only if it is wanted. */
export interface Line {
  bytes: Buffer
  entry(): AuditEntry
}

/**
 * Goes on from an earlier reading to the log's end, so that a long log is read once.
 * It reads in chunks, which lets the team run meanwhile. `take` must not change the state that it is given.
 */
export async function readOn<State>(
  paths: TeamPaths,
  { empty, last }: { empty: State; last?: Reading<State> },
  take: (state: State, lines: Line[]) => State,
  signal?: AbortSignal,
): Promise<Reading<State>> {
  const path = join(paths.permissions, 'audit.ndjson')
  const size = await stat(path).then(
    (file) => file.size,
    (error: NodeJS.ErrnoException) => (error.code === 'ENOENT' ? 0 : Promise.reject(error)),
  )
  let { offset, state } = last && last.offset <= size ? last : { offset: 0, state: empty }
  if (offset === size) return { offset, state }

  // A last line with no newline is still being written, or torn.
  let rest: Buffer = Buffer.alloc(0)
  for await (const chunk of createReadStream(path, { start: offset, highWaterMark: CHUNK_BYTES, signal })) {
    rest = Buffer.concat([rest, chunk])
    const lines: Line[] = []
    for (let end = rest.indexOf(NEWLINE); end !== -1; end = rest.indexOf(NEWLINE)) {
      if (end > 0) lines.push(lineOf(rest.subarray(0, end), path, offset))
      rest = rest.subarray(end + 1)
      offset += end + 1
    }
    state = take(state, lines)
  }
  return { offset, state }
}

const lineOf = (bytes: Buffer, path: string, offset: number): Line => ({
  bytes,
  entry() {
    try {
      const entry = JSON.parse(bytes.toString()) as AuditEntry
      if (typeof entry.description === 'string') return entry
    } catch {}
    throw new SwarmError('DAMAGED', `The entry at byte ${offset} of ${path} is damaged.`)
  },
})
