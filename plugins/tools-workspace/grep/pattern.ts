// Reads a pattern written for ripgrep or for JavaScript.
import { messageOf } from '../../../core/index.js'
import { POSIX_CLASSES } from '../../../lib/glob/index.js'
import type { GrepInput } from './input.js'

const ESCAPE = String.raw`\\(?:[pPxu]\{[^}]*\}|[pP][A-Z]|[^])`
const POSIX = String.raw`\[:\w+:\]`
// A `]` that comes first is a member, except in JavaScript's `[^]*` and in `string[]`.
const CLASS = String.raw`\[\^?(?:\](?=\[?\]|[^*+?{[\]][^[\]]*\]))?(?:${POSIX}|\\[^]|(?!${POSIX})[^\\\]])*\]`
const FLAGS = String.raw`\(\?(?=[\w-]+[:)])[imsxuU]*(?:-[imsxuU]+)?[:)]`
const TOKEN = new RegExp(
  [String.raw`\\Q[^]*?(?:\\E|$)`, ESCAPE, CLASS, FLAGS, String.raw`\(\?P<|\{\d+(?:,\d*)?\}|[^]`].join('|'),
  'g',
)
const MEMBER = new RegExp(`${POSIX}|${ESCAPE}|\\]`, 'g')
const NEEDS_UNICODE = /^\\(?:[pPxu]\{|[pP][A-Z])/
const WORD = String.raw`[\w\u00c0-\u1fff]`
const OUTSIDE_CLASSES = new Map([
  ['\\A', '(?<![^])'],
  ['\\z', '(?![^])'],
  ['\\Z', '(?=\\n?(?![^]))'],
  ['(?P<', '(?<'],
  ['[]', '\\[\\]'],
  ['{', '\\{'],
  ['}', '\\}'],
  [']', '\\]'],
])

const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')

/** The notes say where the expression differs from what was asked. */
export function compilePattern(input: GrepInput): { regex: RegExp; notes: string[] } {
  const pattern = input['-F'] ? literal(input.pattern) : input.pattern
  const tokens = pattern.match(TOKEN) ?? []
  const flags = new Set(input.multiline ? 'gms' : 'gs')
  if (input['-i'] || input.case_sensitive === false) flags.add('i')
  if (pattern.match(new RegExp(ESCAPE, 'g'))?.some((escape) => NEEDS_UNICODE.test(escape))) flags.add('u')
  const notes = new Set<string>()
  let source = ''
  let isComment = false
  for (const token of tokens) {
    const [, on = '', off = '', end] = /^\(\?(\w*)-?(\w*)([:)])$/.exec(token) ?? []
    if (isComment || (flags.has('x') && token === '#')) isComment = token !== '\n'
    else if (end && on + off) {
      if (on.includes('U')) throw new Error('The flag (?U) is not supported. Write *? and +? for lazy repeats.')
      if (source || end === ':') notes.add(`${token} was applied to the whole pattern.`)
      for (const flag of on.replace(/[mu]/g, '')) flags.add(flag)
      for (const flag of off.replace(/[mu]/g, '')) flags.delete(flag)
      if (end === ':') source += '(?:'
    } else if (!flags.has('x') || token.trim()) source += translate(token)
  }
  flags.delete('x')
  if (input['-w']) source = `(?<!${WORD})(?:${source})(?!${WORD})`
  try {
    return { regex: new RegExp(source, [...flags].join('')), notes: [...notes] }
  } catch (error) {
    const cause = messageOf(error).split(': ').at(-1)
    throw new Error(
      `Invalid regular expression: /${input.pattern}/: ${cause}. Put a backslash before a ( ) [ * + or ? that is plain text.`,
      { cause: error },
    )
  }
}

function translate(token: string): string {
  const known = OUTSIDE_CLASSES.get(token)
  if (known) return known
  if (token.startsWith('\\Q')) return literal(token.slice(2).replace(/\\E$/, ''))
  if (token.startsWith('\\')) return translateEscape(token)
  if (!token.startsWith('[') || token === '[') return token
  const members = token.slice(1, -1).replace(MEMBER, (member) => {
    if (!member.startsWith('[')) return member === ']' ? '\\]' : translateEscape(member)
    const posix = POSIX_CLASSES.get(member.slice(2, -2))
    if (!posix) throw new Error(`${member} is no class. There are: ${[...POSIX_CLASSES.keys()].join(', ')}.`)
    return posix
  })
  return `[${members}]`
}

function translateEscape(escape: string): string {
  const [, letter, name = ''] = /^\\([pP])\{?([^}]+)\}?$/.exec(escape) ?? []
  if (letter) return isProperty(name) ? `\\${letter}{${name}}` : `\\${letter}{Script=${name}}`
  if (escape.startsWith('\\x{')) return `\\u${escape.slice(2)}`
  // With the `u` flag, JavaScript refuses a backslash before a sign that needs none.
  return /^\\[ -/:-@_`~]$/.test(escape) ? `\\x${escape.charCodeAt(1).toString(16)}` : escape
}

function isProperty(name: string): boolean {
  try {
    return Boolean(new RegExp(`\\p{${name}}`, 'u'))
  } catch {
    return false
  }
}

/** Likely reasons why a pattern found nothing. */
export function hintsFor({ pattern, multiline, '-F': isLiteral }: GrepInput): string[] {
  const tokens: string[] = pattern.match(TOKEN) ?? []
  const spansLines = pattern.includes('\n') || (!isLiteral && /^\(\?[imx]*s/.test(pattern)) || tokens.includes('\\n')
  return [
    ...(spansLines && !multiline ? ['To match across lines, set multiline: true.'] : []),
    ...(tokens.includes('\\|') && !isLiteral ? ['\\| is a plain bar. For "or", write |.'] : []),
  ]
}
