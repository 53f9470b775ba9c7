import type { Stats } from 'node:fs'
import type { MemberSpec } from '../../core/index.js'
import { versionOf } from '../../lib/files/version.js'

/** What a member knows of a file. `lines` counts those that it has seen from the top, and is `Infinity` for all. */
interface Seen {
  version: string
  lines: number
}

const MAX_REMEMBERED = 500
const seen = new WeakMap<MemberSpec, Map<string, Seen>>()

/** Notes that the member knows the file as it is now. */
export function noteSeen(member: MemberSpec, path: string, stats: Stats, lines = Infinity): void {
  const files = seen.get(member) ?? new Map<string, Seen>()
  seen.set(member, files)
  files.delete(path)
  files.set(path, { version: versionOf(stats), lines })
  const [oldest] = files.size > MAX_REMEMBERED ? files.keys() : []
  if (oldest) files.delete(oldest)
}

/** Notes that the member was shown the lines from `first` to `last`. */
export function noteRead(member: MemberSpec, path: string, stats: Stats, first: number, last: number): void {
  const known = changedSinceSeen(member, path, stats) ? 0 : (linesSeen(member, path) ?? 0)
  noteSeen(member, path, stats, first <= known + 1 ? Math.max(known, last) : known)
}

export const linesSeen = (member: MemberSpec, path: string): number | undefined => seen.get(member)?.get(path)?.lines

export function changedSinceSeen(member: MemberSpec, path: string, stats: Stats): boolean {
  const version = seen.get(member)?.get(path)?.version
  return version !== undefined && version !== versionOf(stats)
}
