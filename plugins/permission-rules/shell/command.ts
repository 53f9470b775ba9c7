import { resolve } from 'node:path'
import { resolvePath } from '../../../core/index.js'
import { effectsOf, type Effects } from './effects.js'
import { isListed, type Search } from './options.js'
import { HARMLESS_VARIABLE, TAKES_FILES } from './programs.js'
import { exists, type Arg, type Scope } from './words.js'
import { unwrap } from './wrappers.js'

/** One simple command, or one redirection to or from a file. Paths are resolved. */
export interface Part {
  text: string
  /** The `NAME=value` words before the program. */
  variables: string[]
  argv: string[]
  /** Which of `argv` are not known before the line runs. */
  unknown: number[]
  /** It does nothing but read `names`. */
  harmless: boolean
  /** It does nothing but read `names` and change `writes`. */
  exact: boolean
  /** Another command runs it, and answers for it unless a deny or ask rule names it. */
  wrapped: boolean
  /** It means the same wherever it stands in a line. */
  literal: boolean
  /** A wildcard gave some of `argv`. */
  globbed?: boolean
  names: string[]
  /** `names` before links were followed. */
  spelt: string[]
  writes: string[]
  trees: string[]
  searches: Search[]
}

export interface Simple {
  text: string
  variables: string[]
  args: Arg[]
  wrapped: boolean
  literal: boolean
  /** The files whose names are piped into it. */
  fed?: Search[]
}

export interface Sink {
  add(part: Part): void
  doubt(why: string): void
  /** Takes in a line that a wrapper runs. */
  nested(line: string): void
}

const DEVICES = '- /dev/null /dev/stdin /dev/stdout /dev/stderr /dev/fd/63'
const MAX_NAME_CHARS = 1024

export function toPart(
  { text, variables, args, wrapped, literal }: Simple,
  effects: Effects,
  { fs, cwds }: Scope,
): Part {
  const isFile = (word: string): boolean => !isListed(DEVICES, word) && word.length <= MAX_NAME_CHARS
  const real = (words: string[] = []): string[] => [
    ...new Set(words.filter(isFile).flatMap((word) => cwds.map((cwd) => resolvePath(fs, cwd, word)))),
  ]
  const looksLikeFile = (word: string): boolean =>
    isFile(word) && (/^[^\s:]*[./][^\s:]*$/.test(word) || cwds.some((cwd) => exists(fs, resolve(cwd, word))))
  const named = effects.harmless ? effects.names : effects.names.filter(looksLikeFile)
  const names = [...named, ...args.filter((arg) => arg.isFile).map(({ value }) => value)]
  const isAsWritten =
    variables.every((variable) => HARMLESS_VARIABLE.test(variable)) &&
    names.every(({ length }) => length <= MAX_NAME_CHARS) &&
    args.every(({ known, mayGlob }) => known || (args[0]?.value === 'echo' && !mayGlob))
  return {
    text,
    variables,
    argv: args.map(({ value }) => value),
    unknown: args.flatMap(({ known }, index) => (known ? [] : [index])),
    harmless: effects.harmless && isAsWritten,
    exact: Boolean(effects.exact) && isAsWritten,
    wrapped,
    literal,
    globbed: args.some((arg) => arg.isFile),
    names: real(names),
    spelt: names.filter(isFile).flatMap((word) => cwds.map((cwd) => resolve(cwd, word))),
    writes: real(effects.writes),
    trees: real(effects.trees),
    searches: effects.searches.flatMap((search) => real([search.folder]).map((folder) => ({ ...search, folder }))),
  }
}

/** Adds a command, and whatever it runs in its turn. Returns the files whose names it prints. */
export function addCommand(simple: Simple, scope: Scope, sink: Sink): Search[] | undefined {
  const { args, fed, text } = simple
  const argv = args.map(({ value }) => value)
  if (args[0]?.known === false) sink.doubt(`The program in \`${text}\` is not known until it runs.`)
  const inner = unwrap(argv)
  const effects = inner?.isTransparent
    ? { harmless: true, names: [], searches: [] }
    : (piped(argv, fed) ?? effectsOf(argv))
  const own = inner?.isTransparent ? args.slice(0, args.length - (inner.commands[0]?.length ?? 0)) : args
  const part = toPart({ ...simple, args: own }, effects, scope)
  sink.add(part)
  if (inner?.readsStdin || (inner?.lines.length && part.unknown.length > 0))
    sink.doubt(`What \`${text}\` runs is not known until it does.`)
  for (const line of inner?.lines ?? []) sink.nested(line)
  for (const words of inner?.commands ?? []) {
    const innerArgs = words.map((value) => args.find((arg) => arg.value === value) ?? { value, known: true })
    if (argv[0] === 'xargs' && !part.harmless) innerArgs.push({ value: '…', known: false })
    const wrapped = simple.wrapped || !inner?.isTransparent
    addCommand({ ...simple, text: words.join(' '), args: innerArgs, wrapped, fed: undefined }, scope, sink)
  }
  return part.harmless ? (effects.lists ?? (keepsLines(argv) ? fed : undefined)) : undefined
}

/** `find src | xargs wc -l` reads the files that the first command lists. */
function piped([name, ...args]: string[], fed: Search[] | undefined): Effects | undefined {
  if (name !== 'xargs' || !fed) return undefined
  const argv = args.slice(
    Math.max(
      0,
      args.findIndex((arg) => !/^-(0|r|[nP]\d+)$/.test(arg)),
    ),
  )
  const inner = effectsOf(argv)
  const harmless = inner.harmless && inner.searches.length === 0 && isListed(TAKES_FILES, argv[0] ?? '')
  return { harmless, names: inner.names, searches: fed }
}

/** Whether it passes on whole lines of its input, and nothing else. */
const keepsLines = (argv: string[]): boolean =>
  /^(sort( -[ru])?|uniq|(head|tail)( -n \d+| -n?\d+)?|grep( -[vEiF]+)? [^-\s]\S*)$/.test(argv.join(' '))
