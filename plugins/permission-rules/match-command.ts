import { basename, relative } from 'node:path'
import { allowsByWildcard, isLoneStar } from './match-wild.js'
import { spaced, type CommandPattern } from './rule-command.js'
import type { Rule } from './rule.js'
import type { Part } from './shell/command.js'
import { movesWell } from './shell/kinds.js'
import { isListed } from './shell/options.js'
import { PROGRAMS } from './shell/programs.js'
import { fits, type Pieces } from './wildcard.js'

/** An allow rule matches only the words as they are written. */
export function allowsPart(rule: Rule, part: Part): boolean {
  if (rule.kind === 'command' && rule.wild) return allowsByWildcard(rule.wild, rule.isPrefix, part)
  const { variables, argv, literal, unknown } = part
  if (rule.kind !== 'command' || !rule.words || (variables[0] ?? argv[0]) !== rule.words[0]) return false
  const words = [...variables, ...argv]
  if (!rule.isPrefix && !((literal || (rule.inAnyFolder && movesWell(part))) && words.length === rule.words.length))
    return false
  return rule.words.every((word, index) => word === words[index] && !unknown.includes(index - variables.length))
}

const isOption = (word: string): boolean => /^-./.test(word)
const lettersOf = (word: string): string[] =>
  word.startsWith('--')
    ? word.split('=', 1)
    : word
        .slice(1)
        .split('')
        .map((letter) => `-${letter}`)

/** Where a line runs, so that a wildcard matches a file however its path is spelt. */
export interface Place {
  cwd: string
  home?: string
}

const ANY: Pieces = ['', '']

/** Whether a deny or ask rule surely matches a line: one of its commands, or for a rule such as `curl * | sh`, several. */
export function restrictsLine(rule: CommandPattern, line: string, parts: Part[], place: Place): boolean {
  const isMatch = (pattern: CommandPattern, part: Part): boolean => restrictsPart(pattern, part, place) === 'yes'
  if (rule.words || !rule.loose) return parts.some((part) => isMatch(rule, part))
  const { text, steps } = rule.loose
  const found = parts.reduce((count, part) => count + Number(steps[count] ? isMatch(steps[count], part) : false), 0)
  const anywhere = [
    '',
    ...text.map((piece, at) => `${at === 0 ? ' ' : ''}${piece}${at === text.length - 1 ? ' ' : ''}`),
    '',
  ]
  return (found > 0 && found === steps.length) || fits(anywhere, ` ${spaced(line)} `)
}

/**
 * A deny or ask rule matches past variables, the program's folder, and options wherever they stand.
 * `maybe` means that it depends on a word that is not known before the line runs.
 */
export function restrictsPart(rule: CommandPattern, part: Part, place: Place): 'yes' | 'maybe' | undefined {
  const { argv, unknown } = part
  const { words, wild, loose } = rule
  if (!words || argv[0] === undefined) return undefined
  if (loose && [part.text, argv.join(' ')].some((text) => fits(loose.text, spaced(text)))) return 'yes'
  const start = words.findIndex((word) => !/^\w+=/.test(word))
  const name = basename(words[start] ?? '')
  // Most rules are about something else.
  if (!wild && !argv[0].includes(name)) return undefined
  const isOpen = rule.isPrefix || wild !== undefined
  // `mkfs:*` is also about `mkfs.ext4`, and `npm run deploy:*` about `npm run deploy:prod`.
  const goesOn = (word: string, wanted: string): boolean =>
    rule.isPrefix &&
    wanted === words.at(-1) &&
    /\w$/.test(wanted) &&
    (word.startsWith(`${wanted}.`) || word.startsWith(`${wanted}:`))
  if (!fits(wild ? name.split('*') : [name], basename(argv[0])) && !goesOn(basename(argv[0]), name)) return undefined

  const [named = [], ...wanted] = (wild ?? words.map((word) => [word])).slice(start)
  const options = argv.filter(isOption)
  const given = new Set(options.flatMap(lettersOf))
  const hasOptions = wanted
    .filter((pieces) => isOption(pieces.join('*')))
    .every((pieces) =>
      pieces.length > 1 && !/^-\w+\*$/.test(pieces.join('*'))
        ? options.some((option) => fits(pieces, option))
        : lettersOf(pieces[0] ?? '').every((option) => given.has(option)),
    )
  // Other words may come before a pattern for files, as in `cat a.txt secrets/key`.
  const verbs = [...(isLoneStar(named) ? [ANY] : []), ...wanted]
    .filter((pieces) => !isOption(pieces.join('*')))
    .flatMap((pieces) => (pieces.length > 1 && /^\*.|[./]/.test(pieces.join('*')) ? [ANY, pieces] : [pieces]))
  const program = PROGRAMS.get(basename(argv[0]))
  const isMatch = (pieces: Pieces, word: string): boolean =>
    pieces.length > 1 ? fitsPath(pieces, word, part, place) : word === pieces[0] || goesOn(word, pieces[0] ?? '')

  /** A lone `*` may stand for no word at all. */
  function pastStars(counts: Set<number>): Set<number> {
    for (const count of counts) if (isLoneStar(verbs[count] ?? [])) counts.add(count + 1)
    return counts
  }

  function matches(canGuess: boolean): boolean {
    // How many of the verbs may have been seen by now.
    let counts = pastStars(new Set([0]))
    for (let index = 1; index < argv.length; index++) {
      const [word = '', before = ''] = [argv[index], argv[index - 1]]
      if (
        canGuess &&
        unknown.includes(index) &&
        counts.size > 0 &&
        !isListed(program?.text, before) &&
        !isListed(program?.files, before)
      )
        return true
      if (isOption(word)) continue
      const takesNoValue = isListed(program?.only, before) && !isListed(program?.text, before)
      const mayBeValue = isOption(before) && !before.includes('=') && !takesNoValue
      const next = new Set(mayBeValue ? counts : [])
      for (const count of counts) {
        const pieces = verbs[count]
        if (pieces ? isLoneStar(pieces) : isOpen) next.add(count)
        else if (pieces && isMatch(pieces, word)) next.add(count + 1)
      }
      counts = pastStars(next)
    }
    return hasOptions && counts.has(verbs.length)
  }
  return matches(false) ? 'yes' : unknown.length > 0 && matches(true) ? 'maybe' : undefined
}

/** Tries a word as it is written, and as a path from the member's folder, whatever `cd` came before it. */
function fitsPath([first = '', ...rest]: Pieces, word: string, { spelt }: Part, { cwd, home }: Place): boolean {
  const atHome = (path: string): string => path.replace(/^(~|\$HOME)(?=\/|$)/, () => home ?? '~')
  const pieces = [atHome(first), ...rest]
  if (fits(pieces, atHome(word))) return true
  if (!/[./]/.test(pieces.join('')) || first.startsWith('/')) return false
  const paths = spelt.filter((path) => basename(path) === basename(word)).map((path) => relative(cwd, path))
  return [word, ...paths].some((path) => fits(pieces, path) || fits(pieces, `./${path}`))
}
