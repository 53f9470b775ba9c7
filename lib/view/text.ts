import { basename } from 'node:path'
import type { FileSystem, TeamPaths } from '../../core/index.js'
import { placesOf } from '../worktree-places.js'

/** Makes a text fit to show. Both come before any cut, since half a key or half a path would not be found. */
export interface Wording {
  redact(text: string): string
  /** Makes the paths in a member's folder relative. */
  shorten(text: string, member?: string): string
}

export const AS_WRITTEN: Wording = { redact: (text) => text, shorten: (text) => text }

export function wordingOf(
  fs: FileSystem,
  { name, paths }: { name: string; paths: TeamPaths },
  redact = AS_WRITTEN.redact,
): Wording {
  const places = placesOf(fs, name, paths)
  return {
    redact,
    shorten(text, member) {
      if (member === undefined) return text
      const short = relativeTo(places.folder, relativeTo(places.projectIn(member), text), '…')
      if (!short.includes(paths.root)) return short
      // It must show that a path leads out of a worktree and into the user's own files.
      const isApart = fs.existsSync(places.worktree(member))
      return relativeTo(paths.root, short, isApart ? `…/${basename(paths.root)}` : '.')
    },
  }
}

const NAME = String.raw`[\p{L}\p{N}_.~@+-]`
const GOES_ON = new RegExp(`^${NAME}`, 'u')
const ENDS_A_PATH = new RegExp(`(${NAME}|/)$`, 'u')

/** Writes `as` for the folder, or nothing where `./` would lead a name. A path that only starts or ends like it stays. */
export function relativeTo(folder: string, text: string, as = '.'): string {
  if (!basename(folder) || !text.includes(folder)) return text
  const [first = '', ...rest] = text.split(folder)
  let [short, before] = [first, first]
  for (const after of rest) {
    const isOther = ENDS_A_PATH.test(before.slice(-2)) || GOES_ON.test(after)
    const leadsAName = as === '.' && after.startsWith('/') && GOES_ON.test(after.slice(1))
    short += isOther ? folder + after : leadsAName ? after.slice(1) : as + after
    before = after || folder
  }
  return short
}

// A slice would keep the whole string in memory. The buffer makes a copy, and mends a halved character.
const copy = (text: string): string => Buffer.from(text).toString()

export function startOf(text: string, chars: number): string {
  return text.length > chars ? `${copy(text.slice(0, chars))} …` : text
}

/** A program's error is the last thing that it prints. */
export function endOf(text: string, chars: number, lines: number): string {
  const end = text.slice(-chars).split('\n').slice(-lines).join('\n')
  return end.length < text.length ? `… ${copy(end)}` : text
}
