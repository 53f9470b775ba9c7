import { createHash } from 'node:crypto'
import * as z from 'zod'
import type { FileSystem } from '../system.js'
import { readJson, toJson, type Disk } from './disk.js'
import { dropTornLine, linesBefore, sizeOf } from './lines.js'

const link = z.object({ seq: z.int(), hash: z.string() })
/** An entry's number in the chain, and its hash. */
export type Link = z.infer<typeof link>

const CHAIN_FIELDS = /,"seq":(\d{1,15}),"prev":"([\da-f]{64})","hash":"([\da-f]{64})"}$/
const HASH_FIELD_LENGTH = ',"hash":""}'.length + 64

const sha256 = (text: string): string => createHash('sha256').update(text).digest('hex')

/** The chain's fields, which end a line. */
export function linkOf(line: string): (Link & { prev: string }) | undefined {
  const [, seq, prev, hash] = CHAIN_FIELDS.exec(line.slice(-200)) ?? []
  return prev && hash ? { seq: Number(seq), prev, hash } : undefined
}

/** What a stored line's `hash` should be: that of all its bytes before the field. */
export const hashOfLine = (line: string): string => sha256(line.slice(0, -HASH_FIELD_LENGTH))

/** What the first entry follows. It fixes where the chain begins, so that nothing can be passed off as older. */
export const origin = (offset: number): Link => ({ seq: 0, hash: sha256(String(offset)) })

const endPath = (path: string): string => path.replace(/\.ndjson$/, '-end.json')

/** The last entry, as a writer last noted it beside the log. */
export const notedEnd = (fs: FileSystem, path: string): Link | undefined => readJson(fs, endPath(path), link)

/** Where the chain goes on. After a cut that is the noted end, so that the gap stays to be seen. */
export function lastLink(fs: FileSystem, path: string): Link | undefined {
  const noted = notedEnd(fs, path)
  const [line] = linesBefore(fs, path)
  const last = line && linkOf(line.text)
  return last && last.seq > (noted?.seq ?? 0) ? { seq: last.seq, hash: last.hash } : noted
}

/** A log whose lines each hold the hash of the one before. Only the holder of the team's lock may write it. */
export interface Chain {
  append(entry: object): Link & { prev: string }
  /** Notes where the log ends, and gives that. Another process may write next. */
  seal(): Link | undefined
}

export function openChain(disk: Disk, path: string): Chain {
  let last: Link | undefined
  const noteEnd = (): void => disk.replace(endPath(path), toJson(last))
  return {
    append(entry) {
      if (!last) dropTornLine(disk, path)
      last ??= lastLink(disk.fs, path) ?? origin(sizeOf(disk.fs, path))
      const [seq, prev] = [last.seq + 1, last.hash]
      const hashed = `${disk.redact(JSON.stringify(entry)).slice(0, -1)},"seq":${seq},"prev":"${prev}"`
      const hash = sha256(hashed)
      disk.appendRedacted(path, `${hashed},"hash":"${hash}"}\n`)
      last = { seq, hash }
      if (seq === 1) noteEnd()
      return { seq, prev, hash }
    },
    seal() {
      if (last) noteEnd()
      const end = last ?? lastLink(disk.fs, path)
      last = undefined
      return end
    },
  }
}
