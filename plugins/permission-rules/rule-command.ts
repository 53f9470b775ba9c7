import { parse, type Word } from 'unbash'
import { piecesOf, type Pieces } from './wildcard.js'

/** What stands in the brackets of `Bash(…)`. */
export interface CommandPattern {
  /** The whole line, which a rule that is no prefix matches as it is. */
  line?: string
  /** Absent if the rule is more than one plain command. */
  words?: string[]
  isPrefix: boolean
  /** `words`, cut at their wildcards. Absent if there are none. */
  wild?: Pieces[]
  /** For a deny or ask rule with wildcards: its text, and each of its commands if it has several. */
  loose?: { text: Pieces; steps: CommandPattern[] }
}

/** How a `*` is read: as itself, as an allow rule's wildcard, or as a deny or ask rule's. */
export type Reading = 'literal' | 'narrow' | 'wide'

export function parseCommand(body: string, reading: Reading): CommandPattern | undefined {
  const isPrefix = body.endsWith(':*')
  const line = isPrefix ? body.slice(0, -2) : body
  const plain = readWords(line, reading)
  const literal = isPrefix
    ? plain?.words && { words: plain.words, isPrefix }
    : plain && { line, words: plain.words, isPrefix }
  if (reading === 'literal' || piecesOf(line).length === 1) return literal

  // `npm run *` is `npm run:*`. Claude Code also saves rules such as `git commit -m ' *`, whose quote is never closed.
  const start = (plain ? /^(.*\S)\s+\*$/s : /^(.*\S)\s+['"] ?\*$/s).exec(line)?.[1]
  const prefix = start && !start.endsWith('\\') ? parseCommand(`${start}:*`, reading) : undefined
  if (prefix?.words) return { ...prefix, line }

  const wild = plain?.wild?.some((pieces) => pieces.length > 1) ? plain.wild : undefined
  if (reading === 'narrow') return literal && { ...literal, wild }
  const commands = plain?.words ? [] : line.split(/\|\|?|&&|;/)
  const steps = commands.length > 1 ? commands.map((each) => parseCommand(each.trim(), reading)) : []
  const loose = {
    text: piecesOf(spaced(line) + (isPrefix ? '*' : '')),
    steps: steps.every((step) => step !== undefined) ? steps : [],
  }
  return { ...literal, isPrefix, wild, loose }
}

/** A line with one space between its words and around its operators. */
export const spaced = (line: string): string =>
  line
    .replaceAll(/[|&;<>()]+/g, ' $& ')
    .replaceAll(/\s+/g, ' ')
    .trim()

/** Gives `undefined` for what is not bash, and no words for what is more than one plain command. */
function readWords(line: string, reading: Reading): { words?: string[]; wild?: Pieces[] } | undefined {
  const { errors, commands } = parse(line)
  const [first] = commands
  if (errors?.length || !first) return undefined
  const node = commands.length === 1 && !first.background ? first.command : undefined
  if (node?.type !== 'Command' || !node.name || node.redirects.length > 0) return {}
  const all = [...node.prefix, node.name, ...node.args]
  const words = all.map((word) => (word.type === 'Word' ? word.value : line.slice(word.pos, word.end)))
  return {
    words,
    wild: all.map((word, index) => (word.type === 'Word' ? cut(word, reading) : (words[index] ?? '').split('*'))),
  }
}

/** A `*` in quotes is a wildcard only in a deny or ask rule, and one behind a backslash never is. */
function cut({ text, value }: Word, reading: Reading): Pieces {
  const isPlain = text.includes('\\*') || (reading !== 'wide' && /['"]/.test(text))
  return isPlain ? [value] : value.split('*')
}
