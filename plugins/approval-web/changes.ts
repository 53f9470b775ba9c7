/** Gives JSON with a `version`, and the keys of a value that have changed since an earlier one. With 0, all of them. */
export function trackChanges(
  source: { view(): object; version(): unknown },
  toJson: (value: unknown) => string,
): (since: number) => string {
  const parts = new Map<string, { text: string; changedAt: number }>()
  let version = 0
  let seen: unknown

  function refresh(): void {
    const now = source.version()
    if (version > 0 && now === seen) return
    const view = source.view()
    seen = now
    version++
    for (const [key, value] of Object.entries(view)) {
      const text = toJson(value)
      if (parts.get(key)?.text !== text) parts.set(key, { text, changedAt: version })
    }
  }

  return (since) => {
    refresh()
    const fresh = [...parts].filter(([, { changedAt }]) => changedAt > since || since > version)
    return `{${[`"version":${version}`, ...fresh.map(([key, { text }]) => `"${key}":${text}`)].join()}}`
  }
}
