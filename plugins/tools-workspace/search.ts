// What Glob and Grep share.
import type { Stats } from 'node:fs'
import { relative } from 'node:path'
import { isInside, type FileSystem, type ToolContext } from '../../core/index.js'

// How many files are put to the policy in one round trip.
const BATCH_FILES = 128

/** The `!` that turns a glob round. `!(a|b)` is a group. */
export const NEGATION = /^!(?!\()/

export function statTop(fs: FileSystem, top: string): Stats {
  const stats = fs.statSync(top, { throwIfNoEntry: false })
  if (!stats) throw new Error(`${top} does not exist.`)
  return stats
}

/** Leaves out the files that any plugin keeps from `Read`. */
export async function* onlyReadable(
  { readable }: ToolContext,
  paths: AsyncIterable<string> | Iterable<string>,
): AsyncGenerator<string> {
  const batch: string[] = []
  for await (const path of paths) if (batch.push(path) === BATCH_FILES) yield* await readable(batch.splice(0))
  yield* await readable(batch)
}

export const shown = ({ member: { cwd } }: ToolContext, path: string): string =>
  isInside(cwd, path) ? relative(cwd, path) : path
