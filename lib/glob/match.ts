import type { Piece } from './parse.js'

/** From the places in a path that a match has reached, to those that it reaches next. Both are in order. */
type Step = (path: string, places: number[]) => number[]

// Only `+(…)`, `*(…)` and `!(…)` go over a path more than once, and nesting them multiplies that.
const MAX_REVISITS = 1_000_000

const merged = (lists: number[][]): number[] => {
  const filled = lists.filter(({ length }) => length > 0)
  return filled.length > 1 ? [...new Set(filled.flat())].toSorted((a, b) => a - b) : (filled[0] ?? [])
}

function endOfName(path: string, at: number): number {
  const slash = path.indexOf('/', at)
  return slash < 0 ? path.length : slash
}

function spread(places: number[], limit: (at: number) => number): number[] {
  const reached: number[] = []
  for (const from of places) {
    if (from <= (reached.at(-1) ?? -1)) continue
    for (let at = from, end = limit(from); at <= end; at++) reached.push(at)
  }
  return reached
}

/**
 * Follows every way to match at once and never backtracks, so a path costs its length for each piece.
 * `spell` must already have been applied to the path.
 */
export function toMatcher(pieces: Piece[], spell: (text: string) => string, flags: string): (path: string) => boolean {
  const [first, second, ...rest] = pieces
  // A name or an ending, as most lines of a .gitignore are, needs none of that.
  if (first?.kind === 'text' && !second) {
    const name = spell(first.text)
    return (path) => path === name
  }
  if (first?.kind === 'star' && second?.kind === 'text' && rest.length === 0) {
    const ending = spell(second.text)
    return (path) => path.endsWith(ending) && endOfName(path, 0) >= path.length - ending.length
  }
  let revisits = 0

  function sequence(list: Piece[], isLooped: boolean): Step {
    const steps = list.map((piece) => stepOf(piece, isLooped))
    return (path, from) => {
      let places = from
      for (const step of steps) {
        if (places.length === 0) break
        places = step(path, places)
        if (isLooped && (revisits += places.length + 1) > MAX_REVISITS)
          throw new Error('The glob is too slow. Simplify it: use fewer of +(…), *(…) and !(…).')
      }
      return places
    }
  }

  function stepOf(piece: Piece, isLooped: boolean): Step {
    if (piece.kind === 'text') {
      const text = spell(piece.text)
      return (path, places) => places.filter((at) => path.startsWith(text, at)).map((at) => at + text.length)
    }
    if (piece.kind === 'class') {
      const one = new RegExp(`(?!/|[\\udc00-\\udfff])${piece.source}`, `uy${flags}`)
      return (path, places) =>
        places.flatMap((at) => {
          one.lastIndex = at
          return one.exec(path)?.index === at ? one.lastIndex : []
        })
    }
    if (!('options' in piece))
      return (path, places) => spread(places, (at) => (piece.kind === 'star' ? endOfName(path, at) : path.length))
    const options = piece.options.map((option) => sequence(option, isLooped || piece.kind !== 'either'))
    const any: Step = (path, places) => merged(options.map((option) => option(path, places)))
    return piece.kind === 'either' ? any : piece.kind === 'repeat' ? repeated(any) : allBut(any)
  }

  const whole = sequence(pieces, false)
  const needed = pieces.flatMap((piece) => (piece.kind === 'text' ? spell(piece.text) : []))
  return (path) => {
    revisits = 0
    return needed.every((text) => path.includes(text)) && whole(path, [0]).at(-1) === path.length
  }
}

const repeated =
  (step: Step): Step =>
  (path, places) => {
    const seen = new Set<number>()
    for (let next = step(path, places); next.length > 0; next = step(path, next).filter((at) => !seen.has(at)))
      for (const at of next) seen.add(at)
    return [...seen].toSorted((a, b) => a - b)
  }

/** Any part of a name that the step does not match. */
const allBut =
  (step: Step): Step =>
  (path, places) =>
    merged(
      places.map((from) => {
        const taken = new Set(step(path, [from]))
        return spread([from], (at) => endOfName(path, at)).filter((at) => !taken.has(at))
      }),
    )
