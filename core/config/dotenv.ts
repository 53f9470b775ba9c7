import { readFileSync } from 'node:fs'
import { dotenvNames, FROM_DOTENV } from '../secrets.js'
import type { Env } from '../system.js'

/** Adds a file's variables to `env`. One that is already set wins, and a project can't choose the policy above it. */
export async function loadDotenv(path: string, env: Env): Promise<void> {
  const added = (await parseDotenv(readFileSync(path))).filter(
    ([name]) => env[name] === undefined && name !== 'SWARM_POLICY',
  )
  const names = new Set([...dotenvNames(env), ...added.map(([name]) => name)])
  for (const [name, value] of added) env[name] = value
  if (names.size > 0) env[FROM_DOTENV] = [...names].join(',')
}

// Node's own `parseEnv` loses the variable after a line of spaces or of plain text.
export async function parseDotenv(bytes: Uint8Array): Promise<[name: string, value: string][]> {
  const [{ parse }, { legacyHookDecode }] = await Promise.all([
    import('dotenv'),
    import('@exodus/bytes/encoding-lite.js'),
  ])
  return Object.entries(parse(legacyHookDecode(bytes)))
}
