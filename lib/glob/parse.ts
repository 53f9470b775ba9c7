import { isRouteName, readClass } from './brackets.js'

/** What a glob is made of. */
export type Piece =
  | { kind: 'text'; text: string }
  /** One character. The source is a regular expression's class. */
  | { kind: 'class'; source: string }
  /** Any characters within one name, or across names. */
  | { kind: 'star' | 'stars' }
  | { kind: 'either' | 'repeat' | 'not'; options: Piece[][] }

/**
 * Brackets and parentheses are both syntax and common in names, so they always match themselves too.
 * - `narrow`: `(admin)`, `[id]` and `[...slug]` are names only.
 * - `wide`: they are also a group and classes.
 * - `plain`: as `narrow`, and no parenthesis is syntax.
 * - `git`: as in .gitignore. A bracket is a class only, and braces and parentheses are text.
 */
export type Reading = 'narrow' | 'wide' | 'plain' | 'git'

const text = (value: string): Piece => ({ kind: 'text', text: value })
const either = (...options: Piece[][]): Piece => ({ kind: 'either', options })
const STARS: Piece = { kind: 'stars' }

export function parse(glob: string, reading: Reading): Piece[] {
  const groups = findGroups(glob, reading)

  function sequence(from: number, to: number): Piece[] {
    const pieces: Piece[] = []
    for (let at = from; at < to;) {
      const [piece, next] = wildcard(at, from, to) ?? [text(glob.charAt(at)), at + 1]
      const last = pieces.at(-1)
      if (last?.kind === 'text' && piece.kind === 'text') last.text += piece.text
      else pieces.push(piece)
      at = next
    }
    return pieces
  }

  /** The piece that starts here and where it ends, unless this is an ordinary character. */
  function wildcard(at: number, from: number, to: number): [Piece, number] | undefined {
    const char = glob.charAt(at)
    if (char === '\\' && at + 1 < to) return [text(glob.charAt(at + 1)), at + 2]
    if (char === '/' && at + 3 === to && glob.startsWith('/**', at) && reading !== 'git' && glob[at - 1] !== '*')
      return [either([], [text('/'), STARS]), to]
    if ('@?*+!'.includes(char) && glob[at + 1] === '(' && groups.has(at + 1)) return group(at + 1, char)
    if (char === '?') return [{ kind: 'class', source: '[^/]' }, at + 1]
    if (char === '[') return bracket(at)
    if (groups.has(at)) return group(at, '')
    if (char !== '*') return undefined
    let end = at
    while (end < to && glob[end] === '*') end++
    const isDeep = end - at > 1 && (at === 0 || glob[at - 1] === '/' || (at === from && startsName(at)))
    if (isDeep && end === to) return [STARS, end]
    if (isDeep && glob[end] === '/') return [either([], [STARS, text('/')]), end + 1]
    return [{ kind: 'star' }, end]
  }

  /** Whether the group that holds this option begins a name. */
  const startsName = (at: number): boolean =>
    [...groups].some(([open, ends]) => [open, ...ends].includes(at - 1) && (open === 0 || glob[open - 1] === '/'))

  function bracket(at: number): [Piece, number] | undefined {
    const found = readClass(glob, at)
    if (!found || (reading !== 'wide' && reading !== 'git' && isRouteName(glob, at))) return undefined
    const piece: Piece = { kind: 'class', source: found.source }
    return reading === 'git' ? [piece, found.end] : orItself([[piece]], at, found.end)
  }

  function group(open: number, mark: string): [Piece, number] | undefined {
    const ends = groups.get(open) ?? []
    const end = (ends.at(-1) ?? open) + 1
    const [, low, high] = /^\{(\w)\.\.(\w)\}$/.exec(glob.slice(open, end)) ?? []
    if (low && high) return [{ kind: 'class', source: `[${[low, high].toSorted().join('-')}]` }, end]
    if (!mark && ends.length === 1 && (reading !== 'wide' || glob[open] === '{')) return undefined
    const options = ends.map((to, index) => sequence((ends[index - 1] ?? open) + 1, to))
    if (!mark) return orItself(options, open, end)
    const kind = mark === '!' ? 'not' : '*+'.includes(mark) ? 'repeat' : 'either'
    const isOptional = '*?'.includes(mark)
    return [either([{ kind, options }], [text(glob.slice(open - 1, end))], ...(isOptional ? [[]] : [])), end]
  }

  /** As in a regular expression, `[0-9]+` repeats and `(a|b)?` may be left out. */
  function orItself(options: Piece[][], from: number, to: number): [Piece, number] {
    const mark = groups.has(to + 1) ? '' : glob[to]
    if (mark === '+') return [either([{ kind: 'repeat', options }], [text(glob.slice(from, to + 1))]), to + 1]
    if (mark === '?' && glob[from] === '(') return [either(...options, []), to + 1]
    return [either(...options, [text(glob.slice(from, to))]), to]
  }

  return sequence(0, glob.length)
}

/** For each brace or parenthesis that is closed, where each of its options ends. */
function findGroups(glob: string, reading: Reading): Map<number, number[]> {
  const groups = new Map<number, number[]>()
  const openers = { git: '', plain: '{', narrow: '{(', wide: '{(' }[reading]
  const open: { at: number; marks: string; ends: number[] }[] = []
  for (let at = 0; at < glob.length; at++) {
    const char = glob.charAt(at)
    const inner = open.at(-1)
    if (char === '\\') at++
    else if (char === '[') at = (readClass(glob, at)?.end ?? at + 1) - 1
    else if (openers.includes(char)) open.push({ at, marks: char === '{' ? ',}' : '|)', ends: [] })
    else if (inner?.marks.includes(char)) {
      inner.ends.push(at)
      if (char !== inner.marks[1]) continue
      groups.set(inner.at, inner.ends)
      open.pop()
    }
  }
  return groups
}
