import { PROXY_VARIABLES } from './proxy-settings.js'
import type { Env } from './system.js'

/** Lists the variables that came from a `.env`. It is one itself, so that a detached host and a pane inherit the list with them. */
export const FROM_DOTENV = 'SWARM_FROM_DOTENV'

export const dotenvNames = (env: Env): string[] => env[FROM_DOTENV]?.split(',') ?? []

/** Hides credentials that are known by their look and not by their value. */
export interface SecretMask {
  /** Must keep line breaks, and change nothing in its own result. */
  text(text: string): string
  /** The same for each string in JSON, or in lines of it. */
  json(json: string): string
  /** How much of a text that is still growing can be masked without the rest. */
  settled(text: string): number
}

/** The keys that this process holds. They are kept out of files, tool results and commands' environments. */
export interface Secrets {
  add(value: string | undefined): void
  /** Sets the mask that `redact` and `mask` apply. */
  setMask(mask: SecretMask): void
  isMasking(): boolean
  /** The text, masked, and with each key replaced by `[redacted]`. */
  redact(text: string): string
  /** `redact` for serialised JSON, which stays valid. */
  redactJson(json: string): string
  /** `redact` without the mask, for what must still work where it arrives. */
  redactKeys(text: string): string
  /** A text or plain data with only the mask applied. It is the same object if there is nothing to hide. */
  mask<T>(value: T): T
  /** `redact` for a text that comes in pieces. It holds back what may be the start of a secret, until `flush`. */
  stream(onText: (text: string) => void): { write(piece: string): void; flush(): void }
  /**
   * The environment without the variables that hold a key, or that came from the `.env` and are not in `passEnv`.
   * `keepDotenv` is for a program that the config names, such as a server.
   */
  scrub(env: Env, options?: { keepDotenv?: boolean }): Record<string, string>
}

// Local servers take words such as "ollama" for a key. Redacting those would damage ordinary text.
const SHORTEST_KEY = 12
const LONGEST_KEY = 512
const MAX_HELD_CHARS = 65_536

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
  const redactKeys = (text: string): string => passwords.reduce(hidePassword, hideKeys(text))
  let mask: SecretMask | undefined
  const redact = (text: string): string => redactKeys(mask?.text(text) ?? text)

  /** What can be shown of a growing text, and what must wait. */
  function split(text: string): [shown: string, held: string] {
    if (!mask) {
      const safe = redact(text)
      const lastSpace = Math.max(safe.lastIndexOf('\n'), safe.lastIndexOf(' '))
      return cutAt(safe, Math.max(lastSpace + 1, safe.length - LONGEST_KEY))
    }
    const hasNoKey = hideKeys(text) === text
    const [start, held] = cutAt(text, mask.settled(text))
    const shown = redact(start)
    if (held.length <= MAX_HELD_CHARS && (hasNoKey || shown + redact(held) === redact(text))) return [shown, held]
    // An endless line is cut where that splits no secret.
    const whole = redact(text)
    for (let back = MAX_HELD_CHARS / 4; back < MAX_HELD_CHARS; back += 4099) {
      const [first, rest] = cutAt(text, Math.max(0, text.length - back))
      if (redact(first) + redact(rest) === whole) return [redact(first), rest]
    }
    return [whole, '']
  }

  return {
    setMask: (given) => void (mask = given),
    isMasking: () => mask !== undefined,
    redact,
    redactKeys,
    redactJson: (json) => redactKeys(mask?.json(json) ?? json),
    mask: (value) => (mask ? mapStrings(value, mask.text) : value),
    stream(onText) {
      let held = ''
      return {
        write(piece) {
          const [shown, rest] = split(held + piece)
          held = rest
          onText(shown)
        },
        flush() {
          const shown = redact(held)
          held = ''
          onText(shown)
        },
      }
    },
    add(value) {
      if (!value || all.has(value)) return
      all.add(value)
      if (value.length >= SHORTEST_KEY) long.push(value)
    },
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

/** Never between the halves of a character. */
function cutAt(text: string, at: number): [string, string] {
  const code = text.charCodeAt(at)
  const cut = at > 0 && code >= 0xdc00 && code <= 0xdfff ? at - 1 : at
  return [text.slice(0, cut), text.slice(cut)]
}

/** Copies only what changes. */
function mapStrings<T>(value: T, change: (text: string) => string): T {
  if (typeof value === 'string') return change(value) as T
  if (typeof value !== 'object' || value === null) return value
  if (!Array.isArray(value) && Object.getPrototypeOf(value) !== Object.prototype) return value
  let copy: T | undefined
  for (const key in value) {
    const changed = mapStrings(value[key], change)
    if (Object.is(changed, value[key])) continue
    copy ??= (Array.isArray(value) ? [...value] : { ...value }) as T
    copy[key] = changed
  }
  return copy ?? value
}
