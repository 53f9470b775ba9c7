// Which lines of a text match.

export type Text = [path: string, text: string]

export interface Query {
  /** It has the `g` flag. */
  regex: RegExp
  multiline?: boolean
  invert?: boolean
  onlyMatching?: boolean
  /** How many hits to keep of each file. */
  maxHits: number
  /** Go on counting past `maxHits`. */
  countAll: boolean
}

/** A line's place from 0, and its text or the part that matched. */
type Hit = [index: number, text: string]

export interface Found {
  lines: string[]
  hits: Hit[]
  /** Of matching lines. With `multiline` or `onlyMatching`, of matches. */
  count: number
}

/** Only the files with a match. */
export type Matches = Map<string, Found>

/** It uses nothing outside itself, since a worker thread runs its source. */
export function findAll(asked: Query, texts: Text[]): Matches {
  function find(query: Query, text: string): Found {
    const lines = text.split(/\r?\n/)
    const whole = query.multiline ? lines.join('\n') : ''
    if (lines.at(-1) === '') lines.pop()
    const found: Found = { lines, hits: [], count: 0 }
    const { hits } = found
    const matches = query.multiline ? acrossLines(query, lines, whole) : withinLines(query, lines)
    for (const match of query.invert ? allBut(matches, lines) : matches) {
      found.count++
      for (const hit of match) {
        if (hits.length === query.maxHits) break
        if (query.onlyMatching || hit[0] !== hits.at(-1)?.[0]) hits.push(hit)
      }
      if (hits.length === query.maxHits && !query.countAll) break
    }
    return found
  }

  function* withinLines({ regex, onlyMatching }: Query, lines: string[]): Generator<Hit[]> {
    for (let index = 0; index < lines.length; index++) {
      const line = lines[index] ?? ''
      if (line.search(regex) < 0) continue
      if (!onlyMatching) yield [[index, line]]
      else for (const [part] of line.matchAll(regex)) if (part) yield [[index, part]]
    }
  }

  function* acrossLines({ regex, onlyMatching }: Query, lines: string[], whole: string): Generator<Hit[]> {
    let index = 0
    let end = lines[0]?.length ?? 0
    for (const { 0: text, index: start } of whole.matchAll(regex)) {
      while (start > end) end += 1 + (lines[++index]?.length ?? 0)
      if (index >= lines.length) return
      if (onlyMatching && !text) continue
      const parts = text.replace(/\n$/, '').split('\n')
      yield parts.map((part, n) => [index + n, onlyMatching ? part : (lines[index + n] ?? '')])
    }
  }

  function* allBut(matches: Iterable<Hit[]>, lines: string[]): Generator<Hit[]> {
    const taken = new Set<number>()
    for (const match of matches) for (const [index] of match) taken.add(index)
    for (const [index, line] of lines.entries()) if (!taken.has(index)) yield [[index, line]]
  }

  return new Map(texts.map(([path, text]) => [path, find(asked, text)] as const).filter(([, { count }]) => count > 0))
}
