import { PROXY_VARIABLES } from './proxy-settings.js'
import type { Env } from './system.js'

/** Lists the variables that came from a `.env`. It is one itself, so that a detached host and a pane inherit the list with them. */
export const FROM_DOTENV = 'SWARM_FROM_DOTENV'

export const dotenvNames = (env: Env): string[] => env[FROM_DOTENV]?.split(',') ?? []

/** The keys that this process holds. They are kept out of files, tool results and commands' environments. */
export interface Secrets {
  add(value: string | undefined): void
  /** The text with each key replaced by `[redacted]`. */
  redact(text: string): string
  /**
   * The environment without the variables that hold a key, or that came from the `.env` and are not in `passEnv`.
   * `keepDotenv` is for a program that the config names, such as a server.
   */
  scrub(env: Env, options?: { keepDotenv?: boolean }): Record<string, string>
}

// Local servers take words such as "ollama" for a key. Redacting those would damage ordinary text.
const SHORTEST_KEY = 12

/** `passwords` are those of proxies. They are redacted like keys, but commands keep them, or they could reach no network. */
export function createSecrets(passwords: string[] = [], passEnv: string[] = []): Secrets {
  const passed = new Set([...passEnv, ...PROXY_VARIABLES, 'no_proxy', 'NO_PROXY'])
  const all = new Set<string>()
  const long: string[] = []
  const hideKeys = (text: string): string => long.reduce((rest, key) => rest.replaceAll(key, '[redacted]'), text)
  const hidePassword = (text: string, password: string): string =>
    password.length >= SHORTEST_KEY
      ? text.replaceAll(password, '[redacted]')
      : text.replaceAll(`:${password}@`, ':[redacted]@')
  return {
    add(value) {
      if (!value || all.has(value)) return
      all.add(value)
      if (value.length >= SHORTEST_KEY) long.push(value)
    },
    redact: (text) => passwords.reduce(hidePassword, hideKeys(text)),
    scrub(env, { keepDotenv = false } = {}) {
      const withheld = new Set(keepDotenv ? [] : [FROM_DOTENV, ...dotenvNames(env).filter((name) => !passed.has(name))])
      return Object.fromEntries(
        Object.entries(env).filter(
          (entry): entry is [string, string] =>
            entry[1] !== undefined && !withheld.has(entry[0]) && !all.has(entry[1]) && hideKeys(entry[1]) === entry[1],
        ),
      )
    },
  }
}
