import { MODES } from '../../../core/index.js'
import { COMMANDS, type Word } from './commands.js'
import type { View } from './view.js'

/** The line with its last word completed as far as it is certain, and the choices that remain. */
export function completion(view: View, line: string): { line: string; choices?: string } {
  const before = line.split(/ +/)
  const start = before.pop() ?? ''
  const known = candidates(view, before, start)
  if (!known) return { line }
  const found = known.filter((word) => word.toLowerCase().startsWith(start.toLowerCase()))
  const head = line.slice(0, line.length - start.length)
  if (found.length === 0) return { line, choices: `Nothing that fits here starts with "${start}".` }
  if (found.length === 1) return { line: `${head}${found[0]} ` }
  const shared = sharedStart(found)
  return { line: shared.length > start.length ? head + shared : line, choices: found.join('  ') }
}

function candidates(view: View, [verb, ...given]: string[], start: string): readonly string[] | undefined {
  const names = view.team.members.map(({ name }) => name)
  if (verb === undefined) {
    if (start.startsWith('@')) return [...names, 'all'].map((name) => `@${name}`)
    return /^\/[a-z]*$/.test(start) ? COMMANDS.map(({ name }) => `/${name}`) : undefined
  }
  const word = COMMANDS.find(({ name }) => `/${name}` === verb)?.takes[given.length]
  if (verb === '/mode' && word === 'NAME') return [...new Set([...names, ...MODES])]
  const landed = view.team.board.tasks.filter(({ status }) => status === 'completed').map(({ id }) => id)
  const words: Record<Word, readonly string[]> = { NAME: names, MODE: MODES, TASK: landed }
  return word && words[word]
}

function sharedStart([first = '', ...others]: string[]): string {
  const characters = [...first]
  while (!others.every((word) => word.startsWith(characters.join('')))) characters.pop()
  return characters.join('')
}
