import type { Env } from './system.js'

/** The keys that this process holds. They are kept out of files, tool results and commands' environments. */
export interface Secrets {
  add(value: string | undefined): void
  /** The text with each key replaced by `[redacted]`. */
  redact(text: string): string
  /** The environment without the variables that hold a key. */
  scrub(env: Env): Record<string, string>
}

// Local servers take words such as "ollama" for a key. Redacting those would damage ordinary text.
const SHORTEST_KEY = 12

export function createSecrets(): Secrets {
  const all = new Set<string>()
  const long: string[] = []
  const redact = (text: string): string => long.reduce((rest, key) => rest.replaceAll(key, '[redacted]'), text)
  return {
    add(value) {
      if (!value || all.has(value)) return
      all.add(value)
      if (value.length >= SHORTEST_KEY) long.push(value)
    },
    redact,
    scrub: (env) =>
      Object.fromEntries(
        Object.entries(env).filter(
          (entry): entry is [string, string] =>
            entry[1] !== undefined && !all.has(entry[1]) && redact(entry[1]) === entry[1],
        ),
      ),
  }
}
