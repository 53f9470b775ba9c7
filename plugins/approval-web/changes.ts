import { toJson, type Redact } from './text.js'

export interface Changes {
  version: number
  /** Each is `"key":value`. */
  fields: string[]
}

/** Gives the keys of a view that have changed since an earlier version. All readers share one serialisation. */
export function trackChanges(source: {
  view(): object
  version(): number
  redact: Redact
}): (since: number) => Changes {
  const parts = new Map<string, { field: string; changedAt: number }>()
  let version = 0
  let seen: number | undefined

  function refresh(now: number): void {
    const view = source.view()
    seen = now
    version++
    for (const [key, value] of Object.entries(view)) {
      const field = `"${key}":${toJson(source.redact, value)}`
      if (parts.get(key)?.field !== field) parts.set(key, { field, changedAt: version })
    }
  }

  return (since) => {
    const now = source.version()
    if (now !== seen) refresh(now)
    const fresh = [...parts.values()].filter(({ changedAt }) => changedAt > since || since > version)
    return { version, fields: fresh.map(({ field }) => field) }
  }
}
