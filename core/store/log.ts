import type * as z from 'zod'
import { SwarmError } from '../errors.js'
import type { FileSystem } from '../system.js'
import { parseStored, type Disk } from './disk.js'
import { dropTornLine, linesFrom, placeOf, type Line } from './lines.js'

/** A durable list, one JSON value a line. An entry is on disk when `append` returns. */
export interface Store<T> {
  read(): Iterable<T>
  append(entry: T): void
  /** Replaces every entry at once. */
  replace(entries: T[]): void
}

export function openLog<T>(disk: Disk, path: string, schema: z.ZodType<T>): Store<T> {
  let isWhole = false
  return {
    *read() {
      try {
        yield* readLog(disk.fs, path, schema)
      } catch (error) {
        // A policy tap that throws only denies its call, and the run would end as done.
        if (error instanceof SwarmError) disk.fail(error)
        throw error
      }
    },
    append(entry) {
      if (!isWhole) dropTornLine(disk, path)
      isWhole = true
      disk.append(path, toLine(entry))
    },
    replace: (entries) => disk.replace(path, entries.map(toLine).join('')),
  }
}

export function* readLog<T>(fs: FileSystem, path: string, schema: z.ZodType<T>): Generator<T> {
  for (const line of linesFrom(fs, path)) yield parseLine(fs, path, line, schema)
}

export const parseLine = <T>(fs: FileSystem, path: string, line: Line, schema: z.ZodType<T>): T =>
  parseStored(line.text, schema, () => placeOf(fs, path, line.offset))

export const toLine = (entry: unknown): string => `${JSON.stringify(entry)}\n`
