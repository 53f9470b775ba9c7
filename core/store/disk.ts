import { randomUUID } from 'node:crypto'
import { dirname } from 'node:path'
import type * as z from 'zod'
import { problemsOf } from '../options.js'
import { codeOf, messageOf, SwarmError } from '../errors.js'
import type { FileSystem } from '../system.js'
import { keepOpen } from './descriptors.js'

/** The host's one way to write team state: private, free of keys, and loud when it fails. */
export interface Disk {
  fs: FileSystem
  /** Takes and gives JSON. */
  redact(json: string): string
  warn(text: string): void
  append(path: string, text: string): void
  /** For text that has been through `redact`, and must be stored byte for byte. */
  appendRedacted(path: string, text: string): void
  /** Replaces a file whole: a crash leaves the old content or the new. */
  replace(path: string, text: string): void
  remove(path: string): void
  /** Stops the team, which can't go on with state that it can't read. */
  fail(error: SwarmError): void
}

export function createDisk(parts: Pick<Disk, 'fs' | 'redact' | 'warn'>, onFailure: (error: SwarmError) => void): Disk {
  const { fs, redact } = parts
  // A failed append may leave half a line. Anything added after it would turn a torn end into damage.
  const broken = new Map<string, SwarmError>()

  const { descriptorOf, close, closeAll } = keepOpen(fs)

  function write(path: string, act: () => void): void {
    if (broken.has(path)) throw broken.get(path)
    try {
      inFolder(fs, path, act)
    } catch (cause) {
      const advice = 'Make room or mend its permissions, then run `swarm up` again.'
      const error = new SwarmError('STORAGE', `Could not write ${path}: ${messageOf(cause)}. ${advice}`, { cause })
      broken.set(path, error)
      onFailure(error)
      throw error
    }
  }

  return {
    ...parts,
    fail: onFailure,
    append: (path, text) => write(path, () => fs.writeFileSync(descriptorOf(path), redact(text))),
    appendRedacted: (path, text) => write(path, () => fs.writeFileSync(descriptorOf(path), text)),
    replace: (path, text) =>
      write(path, () => {
        const draft = `${path}.${process.pid}.tmp`
        fs.writeFileSync(draft, redact(text), { mode: 0o600 })
        close(path)
        fs.renameSync(draft, path)
      }),
    remove: (path) =>
      write(path, () => {
        closeAll()
        fs.rmSync(path, { recursive: true, force: true })
      }),
  }
}

/** Runs a write, making the file's folder if that is what it lacks. */
export function inFolder(fs: FileSystem, path: string, act: () => void): void {
  try {
    act()
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error
    fs.mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
    act()
  }
}

/** Says whether it made the file. A link appears with its whole content or not at all. */
export function createOnce(fs: FileSystem, path: string, text: string): boolean {
  const draft = `${path}.${randomUUID()}`
  try {
    inFolder(fs, draft, () => fs.writeFileSync(draft, text, { mode: 0o600 }))
    fs.linkSync(draft, path)
    return true
  } catch (cause) {
    if (codeOf(cause) === 'EEXIST' && fs.existsSync(path)) return false
    throw new SwarmError(
      'STORAGE',
      `Could not write ${path}: ${messageOf(cause)}. Set SWARM_HOME to a folder that you can write.`,
      { cause },
    )
  } finally {
    if (fs.existsSync(draft)) fs.rmSync(draft)
  }
}

export const toJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`

/** Runs a read, and gives `undefined` if there is no such file. */
export function ifThere<T>(read: () => T): T | undefined {
  try {
    return read()
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined
    throw new SwarmError('STORAGE', `Could not read the team's state: ${messageOf(error)}.`, { cause: error })
  }
}

export function readJson<T>(fs: FileSystem, path: string, schema: z.ZodType<T>): T | undefined {
  const bytes = ifThere(() => fs.readFileSync(path))
  return bytes && parseStored(new TextDecoder().decode(bytes), schema, () => path)
}

/** `where` is called only for an error, since counting lines is slow. */
export function parseStored<T>(text: string, schema: z.ZodType<T>, where: () => string): T {
  let value: unknown
  try {
    value = JSON.parse(text)
  } catch {
    throw damaged(where(), 'it is not JSON')
  }
  const result = schema.safeParse(value)
  if (!result.success) throw damaged(where(), problemsOf(result.error).join('; '))
  return result.data
}

export const damaged = (where: string, why: string): SwarmError =>
  new SwarmError('DAMAGED', `${where} is damaged (${why}), and was left as it is. Mend or remove it, then try again.`)
