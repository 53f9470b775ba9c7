import { isAbsolute } from 'node:path'
import type { Word, WordPart } from 'unbash'
import type { FileSystem } from '../../../core/index.js'
import { compileGlob, escapeGlob } from '../../../lib/glob/index.js'

/** One argument as a program would get it. If it is not `known`, `value` is its source text. */
export interface Arg {
  value: string
  known: boolean
  /** A glob gave it, so it is a file whatever the program makes of it. */
  isFile?: boolean
  /** It is not known, and has a wildcard that could list any folder. */
  mayGlob?: boolean
}

export interface Scope {
  fs: FileSystem
  /** Where the shell may be by now, as it spells it. */
  cwds: string[]
  variables: ReadonlyMap<string, string>
}

const MAX_ARGS = 2000
const MAX_WILDCARDS = 6
// No path or argument holds a NUL, so a pair of them marks a wildcard in an expanded word.
const marked = (wildcard: string): string => `\0${wildcard}\0`
const ANY = marked('*')

/** What bash would make of a word, as far as that can be told without running anything. */
export function expand(word: Word, scope: Scope): Arg[] {
  const unknown = [{ value: word.text, known: false, mayGlob: word.parts?.some(({ type }) => type === 'Glob') }]
  let texts = word.parts ? join(word.parts, scope, false) : [word.value]
  if (word.text.startsWith('~')) {
    const home = /^~(\/|$)/.test(word.text) ? scope.variables.get('HOME') : undefined
    texts = home === undefined ? undefined : texts?.map((text) => home + text.slice(1))
  }
  if (!texts) return unknown
  const args: Arg[] = []
  for (const text of texts) {
    const files = text.includes('\0') ? matchFiles(text, scope) : []
    if (!files || args.length + files.length > MAX_ARGS) return unknown
    if (files.length === 0) args.push({ value: text.replaceAll('\0', ''), known: true })
    args.push(...files.map((value) => ({ value, known: true, isFile: true })))
  }
  return args
}

function join(parts: readonly WordPart[], scope: Scope, isQuoted: boolean): string[] | undefined {
  let texts = ['']
  for (const part of parts) {
    const pieces = piecesOf(part, scope, isQuoted)
    if (!pieces || texts.length * pieces.length > MAX_ARGS) return undefined
    texts = texts.flatMap((text) => pieces.map((piece) => text + piece))
  }
  return texts
}

function piecesOf(part: WordPart, scope: Scope, isQuoted: boolean): string[] | undefined {
  const variable = (name: string): string[] | undefined => {
    const value = scope.variables.get(name)
    return value !== undefined && (isQuoted || /^[^\s*?[]+$/.test(value)) ? [value] : undefined
  }
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return part.value.includes('\0') ? undefined : [part.value]
    case 'DoubleQuoted':
      return join(part.parts, scope, true)
    case 'Glob':
      return /[$`/]/.test(part.text) ? undefined : [part.kind === 'star' ? ANY : marked(part.text)]
    case 'BraceExpansion':
      return /^\{[\w./-]+(,[\w./-]+)+\}$/.test(part.text) ? part.text.slice(1, -1).split(',') : undefined
    case 'SimpleExpansion':
      return variable(part.text.slice(1))
    case 'ParameterExpansion':
      return variable(part.text.slice(2, -1))
    default:
      return undefined
  }
}

function matchFiles(pattern: string, { fs, cwds }: Scope): string[] | undefined {
  if (pattern.split(ANY).length > MAX_WILDCARDS) return undefined
  const found = new Set<string>()
  for (const cwd of cwds) {
    const full = (path: string): string => (isAbsolute(pattern) ? path : `${cwd}/${path}`)
    let paths = ['']
    for (const [index, segment] of pattern.split('/').entries()) {
      const starts = paths.map((path) => (index === 0 ? '' : `${path}/`))
      paths = starts.flatMap((start) =>
        (segment.includes('\0') ? namesLike(fs, full(start), segment) : [segment]).map((name) => start + name),
      )
      if (paths.length > MAX_ARGS) return undefined
    }
    for (const path of paths) if (exists(fs, full(path))) found.add(path)
    // Where bash finds nothing it passes the word as it is, which names a file if there is a folder such as `[slug]`.
    const [bracketed] = /^.*\]\0[^/]*/s.exec(pattern) ?? []
    if (bracketed && exists(fs, full(bracketed.replaceAll('\0', '')))) found.add(pattern.replaceAll('\0', ''))
  }
  return [...found].toSorted()
}

function namesLike(fs: FileSystem, folder: string, segment: string): string[] {
  // `?` and a bracket are taken to match the bytes of any one character, which finds too much and never too little.
  const glob = segment
    .split('\0')
    .map((piece, index) => (index % 2 === 0 ? escapeGlob(piece) : piece === '*' ? '*' : '{?,??,???,????}'))
  const matches = compileGlob(glob.join(''))
  try {
    // Before bash 5.2, `.*` also gives `..`.
    return ['..', ...fs.readdirSync(folder)].filter(
      (name) => matches(name) && (segment.startsWith('.') || !name.startsWith('.')),
    )
  } catch {
    return []
  }
}

export function exists(fs: FileSystem, path: string): boolean {
  try {
    return fs.lstatSync(path, { throwIfNoEntry: false }) !== undefined
  } catch {
    return false
  }
}
