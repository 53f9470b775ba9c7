import type { Stats } from 'node:fs'
import { join, sep } from 'node:path'
import * as z from 'zod'
import type { FileSystem } from '../../core/index.js'

export const MAX_FILE_BYTES = 20 * 1024 * 1024
export const filePath = z.string().min(1).describe('Relative to your working directory')

/** Throws for what is no regular file, or too large to hold. Reading a pipe or a device might never end. */
export function statFile(fs: FileSystem, path: string, cwd: string): Stats {
  const stats = fs.statSync(path, { throwIfNoEntry: false })
  if (!stats) throw new Error(`${path} does not exist. ${likelyFile(fs, path, cwd)}`)
  if (stats.isDirectory()) throw new Error(`${path} is a folder. List it with Glob.`)
  if (!stats.isFile()) throw new Error(`${path} is not a regular file.`)
  if (stats.size > MAX_FILE_BYTES)
    throw new Error(`${path} is larger than the limit of 20 MiB. Use Bash, with head, tail or grep.`)
  return stats
}

/** Models guess at the start of a path. Its end often names a file in the working directory. */
function likelyFile(fs: FileSystem, path: string, cwd: string): string {
  const parts = path.split(sep).slice(1)
  const found = parts.map((_, start) => parts.slice(start).join(sep)).find((end) => fs.existsSync(join(cwd, end)))
  return found ? `Did you mean "${found}"?` : `Your working directory is ${cwd}.`
}

export const isBinary = (bytes: Buffer): boolean => bytes.subarray(0, 8000).includes(0)
