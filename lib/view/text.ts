import { basename, join } from 'node:path'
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
      if (member === undefined || !text.includes('/')) return text
      const own = places.repo ? join(places.projectIn(member), '.') : places.worktree(member)
      return relativeTo(paths.root, relativeTo(own, text))
    },
  }
}

const IN_NAME = /[\p{L}\p{N}_.~@+-]/u

/** Leaves alone a path that only starts or ends as the folder's does. */
export function relativeTo(folder: string, text: string): string {
  if (!basename(folder)) return text
  return text.replaceAll(`${folder}/`, (whole, at: number) => {
    const before = text[at - 1] ?? ''
    if (before === '/' || IN_NAME.test(before)) return whole
    return IN_NAME.test(text[at + whole.length] ?? '') ? '' : './'
  })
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
