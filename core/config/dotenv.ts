import { readFileSync } from 'node:fs'
import type { Env } from '../system.js'

/** Lists the variables that came from a `.env`. It is one itself, so that a detached host and a pane inherit the list with them. */
export const FROM_DOTENV = 'SWARM_FROM_DOTENV'

export const dotenvNames = (env: Env): string[] => env[FROM_DOTENV]?.split(',') ?? []

/** Adds a file's variables to `env`. One that is already set wins. */
export function loadDotenv(path: string, env: Env): void {
  const added = parseDotenv(readFileSync(path)).filter(([name]) => env[name] === undefined)
  const names = new Set([...dotenvNames(env), ...added.map(([name]) => name)])
  for (const [name, value] of added) env[name] = value
  if (names.size > 0) env[FROM_DOTENV] = [...names].join(',')
}

const ASSIGNMENT = /^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*=[ \t]*(?:"([^"]*)"|'([^']*)'|`([^`]*)`|([^#\n]*))/gm

// Node's `parseEnv` loses the variable after a line of spaces or of plain text, and sets one from an indented comment.
export function parseDotenv(bytes: Uint8Array): [name: string, value: string][] {
  // Windows PowerShell's `>` writes UTF-16.
  const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8'
  const text = new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, '\n')
  return [...text.matchAll(ASSIGNMENT)].map(([, name = '', double, single, backtick, bare = '']) => [
    name,
    double?.replaceAll('\\n', '\n') ?? single ?? backtick ?? bare.trim(),
  ])
}
