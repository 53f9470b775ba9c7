import { basename, isAbsolute } from 'node:path'
import { readFind } from './find.js'
import { has, isListed, parseArgs, valuesOf, type Program, type Search } from './options.js'
import { PROGRAMS } from './programs.js'
import { writesOf } from './writers.js'

/** What one command does, by its arguments. Paths are as it spells them. */
export interface Effects {
  /** It does nothing but read `names` and `searches`. */
  harmless: boolean
  /** It does nothing but read `names` and change `writes`. */
  exact?: boolean
  /** The words that are files, or, unless it is harmless, may be. */
  names: string[]
  searches: Search[]
  /** It prints nothing but the names of these files. */
  lists?: Search[]
  writes?: string[]
  /** It may also change what is under these. */
  trees?: string[]
}

export function effectsOf([name = '', ...args]: string[]): Effects {
  const program = PROGRAMS.get(basename(name))
  const known = basename(name) === 'find' ? readFind(args, effectsOf) : program && onAnySystem(program, args, name)
  if (known?.harmless) return { ...known, harmless: !name.includes('/') }
  // `--key=FILE`, `if=FILE` and curl's `@FILE` name files too.
  const names = args.map((arg) => arg.replace(/^[\w-]+=/, '').replace(/^@/, '')).filter((arg) => !arg.startsWith('-'))
  return { harmless: false, names, searches: known?.searches ?? [], ...writesOf(name, args) }
}

/** A BSD program takes all that follows its first operand for operands, so `head a -n b` reads `b` on macOS. */
function onAnySystem(program: Program, args: string[], name: string): Effects {
  const gnu = classify(program, args, name)
  if (program.verbs || program.optionsAnywhere) return gnu
  const bsd = classify({ ...program, optionsFirst: true }, args, name)
  // The programs that have these filters read them anywhere.
  const isFilter = (word: string): boolean =>
    program.search !== undefined &&
    args.every((arg, at) => arg !== word || /^--(in|ex)clude(-dir)?$/.test(args[at - 1] ?? ''))
  const more = bsd.names.filter((word) => !word.startsWith('-') && !gnu.names.includes(word) && !isFilter(word))
  return { ...gnu, harmless: gnu.harmless && bsd.harmless, names: [...gnu.names, ...more] }
}

function classify(program: Program, args: string[], name: string): Effects {
  const parsed = parseArgs(args, program)
  const { options, operands } = parsed
  const { text, files, only, unsafe, needs, listsWith, maxOperands = Infinity, verbs } = program
  const hasSafeOptions =
    !has(parsed, unsafe) &&
    !hidesOption(args, unsafe) &&
    !args.some((arg) => program.misread?.test(arg)) &&
    (!only || options.every((option) => [only, text, files].some((list) => isListed(list, option.name))))
  if (verbs && operands[0] !== undefined) {
    const verb = Object.hasOwn(verbs, operands[0]) && verbs[operands[0]]
    const inner = verb && classify(verb, operands.slice(1), `${name} ${operands[0]}`)
    return inner ? inFolder(valuesOf(parsed, '-C'), { ...inner, harmless: inner.harmless && hasSafeOptions }) : OPAQUE
  }
  const harmless =
    hasSafeOptions &&
    operands.length <= maxOperands &&
    (!needs || has(parsed, needs)) &&
    (!listsWith || operands.length === 0 || has(parsed, listsWith)) &&
    (program.isHarmless?.(parsed) ?? true)
  const named =
    program.operands === 'text' ? [] : operands.flatMap((word) => (name.startsWith('git ') ? inRevision(word) : word))
  const values = options.flatMap((option) =>
    isListed(text, option.name) && option.name !== '-L' ? [] : inRevision(option.value),
  )
  const search = program.search?.(parsed)
  const folders =
    operands.length > 0 && !name.startsWith('git ')
      ? operands
      : ['.', ...operands.filter((word) => word.startsWith('..'))]
  const searches = search ? folders.map((folder) => ({ ...search, folder })) : []
  const isNamesOnly =
    name === 'git ls-files' ? options.every((option) => option.name === '-z') : has(parsed, '-l --files-with-matches')
  const tracked = {
    folder: '.',
    hidden: true,
    ignored: false,
    links: true,
    only: operands.every((word) => /^\*[\w.]+$/.test(word)) ? operands : [],
  }
  const lists = name === 'git ls-files' ? [tracked] : /grep$|^rg$/.test(name) && search ? searches : undefined
  return { harmless, names: [...named, ...values], searches, lists: isNamesOnly ? lists : undefined }
}

/** An option that is not listed may take the next word as its value, even `--`, so an unsafe one counts anywhere. */
const hidesOption = (args: string[], unsafe: string | undefined): boolean =>
  args.some((arg, index) => index > 0 && args[index - 1]?.startsWith('-') && isListed(unsafe, arg.replace(/=.*/s, '')))

const OPAQUE: Effects = { harmless: false, names: [], searches: [] }

/** `HEAD:.env` and `1,5:.env` name a file after their colon. */
const inRevision = (word: string | undefined): string[] =>
  word === undefined ? [] : /^[^ %]*:[^/ %]/.test(word) ? [word, word.slice(word.lastIndexOf(':') + 1)] : [word]

function inFolder(folders: string[], effects: Effects): Effects {
  if (folders.length === 0) return effects
  const move = (path: string): string =>
    folders.reduceRight((rest, folder) => (isAbsolute(rest) ? rest : `${folder || '.'}/${rest}`), path)
  const searches = effects.searches.map((search) => ({ ...search, folder: move(search.folder) }))
  return { harmless: effects.harmless, names: ['.', ...effects.names].map(move), searches }
}
