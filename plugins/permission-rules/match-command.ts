import { basename } from 'node:path'
import type { Rule } from './rule.js'
import type { Part } from './shell/command.js'
import { isListed } from './shell/options.js'
import { PROGRAMS } from './shell/programs.js'

/** An allow rule matches only the words as they are written. */
export function allowsPart(rule: Rule, { variables, argv, literal, unknown }: Part): boolean {
  if (rule.kind !== 'command' || !rule.words || (variables[0] ?? argv[0]) !== rule.words[0]) return false
  const words = [...variables, ...argv]
  if (!rule.isPrefix && !(literal && words.length === rule.words.length)) return false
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

/**
 * A deny or ask rule matches past variables, the program's folder, and options wherever they stand.
 * `maybe` means that it depends on a word that is not known before the line runs.
 */
export function restrictsPart(rule: Rule, { argv, unknown }: Part): 'yes' | 'maybe' | undefined {
  if (rule.kind !== 'command' || !rule.words || argv[0] === undefined) return undefined
  // Most rules are about something else.
  const last = rule.words.at(-1) ?? ''
  if (
    rule.words.length > 1 &&
    unknown.length === 0 &&
    !argv.includes(last) &&
    !last.startsWith('-') &&
    !rule.words[0]?.includes('=')
  )
    return undefined
  const start = rule.words.findIndex((word) => !/^\w+=/.test(word))
  const name = rule.words[start] ?? ''
  if (!argv[0].endsWith(basename(name)) || basename(argv[0]) !== basename(name)) return undefined
  const wanted = rule.words.slice(start + 1)
  const given = new Set(argv.filter(isOption).flatMap(lettersOf))
  const hasOptions = wanted
    .filter(isOption)
    .flatMap(lettersOf)
    .every((option) => given.has(option))
  const verbs = wanted.filter((word) => !isOption(word))
  const program = PROGRAMS.get(basename(name))

  function matches(canGuess: boolean): boolean {
    // How many of the verbs may have been seen by now.
    let counts = new Set([0])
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
        if (verbs[count] === word) next.add(count + 1)
        else if (count === verbs.length && rule.kind === 'command' && rule.isPrefix) next.add(count)
      }
      counts = next
    }
    return hasOptions && counts.has(verbs.length)
  }
  return matches(false) ? 'yes' : unknown.length > 0 && matches(true) ? 'maybe' : undefined
}
