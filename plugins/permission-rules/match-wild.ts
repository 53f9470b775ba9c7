import { basename } from 'node:path'
import type { Part } from './shell/command.js'
import { fits, type Pieces } from './wildcard.js'

export const isLoneStar = (pieces: Pieces): boolean => pieces.length > 1 && pieces.every((piece) => piece === '')

/** An allow rule's wildcards. None stands for a variable, for a word that is not known yet, or for a way out of a folder. */
export function allowsByWildcard(wild: Pieces[], isPrefix: boolean, { variables, argv, unknown }: Part): boolean {
  const program = wild.findIndex(([start = '']) => !/^\w+=/.test(start))
  if (program !== variables.length || (wild[program]?.[0] === '' && argv[0]?.includes('/'))) return false
  const last = wild.at(-1) ?? []
  // `git log*` goes on with any words. `git add src/*` goes on with options and more of `src/`, and `rm tmp*` with more of `tmp*`.
  const endsOpen = last.length > 1 && last.at(-1) === ''
  const namesFiles = wild.length - 1 > program && (last.join('').includes('/') || basename(argv[0] ?? '') === 'rm')

  // How many of the rule's words may have been matched by now.
  let counts = new Set([0])
  for (const [index, word] of [...variables, ...argv].entries()) {
    if (counts.has(wild.length) && (isPrefix || (endsOpen && !namesFiles))) return true
    if (unknown.includes(index - variables.length)) return false
    const next = new Set<number>()
    for (const count of counts) {
      const [pieces, before = []] = [wild[count], wild[count - 1]]
      if (pieces && fitsWord(pieces, word)) next.add(count + 1)
      // As in a shell, a word with a wildcard may stand for several.
      if (count - 1 > program && before.length > 1 && fitsWord(before, word)) next.add(count)
      if (count === wild.length && endsOpen && argv[0] !== 'rm' && /^--?[\w-]+$/.test(word)) next.add(count)
    }
    counts = next
  }
  return counts.has(wild.length)
}

function fitsWord(pieces: Pieces, word: string): boolean {
  if (!fits(pieces, word)) return false
  if (pieces.length === 1) return true
  const spelt = pieces.join('*')
  const count = (pattern: RegExp): number => word.split(pattern).length - spelt.split(pattern).length
  if (count(/(?<=^|[/=])\.\.(?=\/|$)/) > 0 || (pieces[0] === '' && /^[-/]/.test(word))) return false
  // Only `**` and a `*` at the end reach into folders, so `https://*.example.com/a` stays on that host.
  return count(/\//) === 0 || spelt.endsWith('*') || spelt.includes('**')
}
