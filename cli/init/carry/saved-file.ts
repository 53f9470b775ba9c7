import { readFileSync, statSync } from 'node:fs'
import * as z from 'zod'

const MAX_BYTES = 2 ** 20
const STRING = String.raw`("(?:[^"\\\n]|\\.)*"?)`
const COMMENT = new RegExp(String.raw`${STRING}|//.*|/\*[^]*?(?:\*/|$)`, 'g')
const LAST_COMMA = new RegExp(String.raw`${STRING}|,(?=\s*[\]}])`, 'g')

export const jsonObject = z.record(z.string(), z.unknown())

/** A pipe or a device would never end, so only a small file is read. */
export function readSaved(path: string): Buffer {
  const stats = statSync(path)
  if (!stats.isFile()) throw new Error('It is not a file.')
  if (stats.size > MAX_BYTES) throw new Error('It is larger than 1 MB.')
  return readFileSync(path)
}

function decode(bytes: Buffer): string {
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)]
  return new TextDecoder(encoding).decode(bytes).replaceAll('\r\n', '\n')
}

/** JSON as Windows may have saved it, with comments and trailing commas. */
export function readJson<T>(path: string, schema: z.ZodType<T>): T {
  const blank = (all: string, string?: string): string => string ?? all.replaceAll(/./g, ' ')
  const text = decode(readSaved(path)).replace(COMMENT, blank).replace(LAST_COMMA, blank)
  let value: unknown
  try {
    value = JSON.parse(text)
  } catch (error) {
    // The parser's own message quotes the file, which may hold a key.
    const position = /at position (\d+)/.exec(String(error))?.[1]
    const line = position ? `, at line ${text.slice(0, Number(position)).split('\n').length}` : ''
    throw new Error(`It is not valid JSON${line}.`)
  }
  return shaped(schema, value)
}

/** Throws the first thing that is wrong with a value, in one line. */
export function shaped<T>(schema: z.ZodType<T>, value: unknown): T {
  const result = schema.safeParse(value)
  if (result.success) return result.data
  const [{ path = [], message = '' } = {}] = result.error.issues
  throw new Error([path.join('.'), message.replace(/\.?$/, '.')].filter(Boolean).join(': '))
}
