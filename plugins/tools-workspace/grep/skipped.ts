import { basename } from 'node:path'
import type { ToolContext } from '../../../core/index.js'
import { onlyReadable, shown } from '../search.js'

const MAX_NAMES = 5
const REASONS = {
  binary: 'binary',
  large: 'larger than 20 MiB. Use grep in Bash',
  ignored: 'ignored by git. To search there, give it as path',
  denied: 'you may not read it',
  special: 'not a regular file',
  unreadable: 'could not be read',
}

export type Reason = keyof typeof REASONS
/** How closely a call points at a file: by its name, by a wildcard or type, or only by a folder above it. */
export type Aim = 'named' | 'matched' | 'met'

export interface Skipped {
  add(path: string, reason: Reason, aim: Aim): void
  /** What the member should hear of the files that were not searched. */
  notes(foundNothing: boolean): Promise<string[]>
}

export function createSkipped(context: ToolContext): Skipped {
  const all: { path: string; reason: Reason; aim: Aim }[] = []

  /** Of a denied file, the member hears only what the call spelled out. */
  const nameOf = (path: string, reason: Reason): string =>
    reason === 'denied' && !context.paths.includes(path) ? basename(path) : shown(context, path)

  async function note(reason: Reason, paths: string[]): Promise<string[]> {
    const names: string[] = []
    for await (const path of reason === 'denied' ? paths : onlyReadable(context, paths))
      if (names.push(nameOf(path, reason)) > MAX_NAMES) break
    const more = names.length > MAX_NAMES ? ' and more' : ''
    return names.length > 0 ? [`Skipped ${names.slice(0, MAX_NAMES).join(', ')}${more}: ${REASONS[reason]}.`] : []
  }

  return {
    add(path, reason, aim) {
      // Every repo has binary and ignored files, and nobody expects a search of a folder to read them.
      if (aim !== 'met' || (reason !== 'binary' && reason !== 'ignored')) all.push({ path, reason, aim })
    },
    async notes(foundNothing) {
      const told = all.filter(({ reason, aim }) => foundNothing || aim === 'named' || reason !== 'binary')
      const notes: string[] = []
      for (const reason of new Set(told.map((one) => one.reason)))
        notes.push(
          ...(await note(
            reason,
            told.flatMap((one) => (one.reason === reason ? one.path : [])),
          )),
        )
      return notes
    },
  }
}
