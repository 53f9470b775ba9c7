/** What each class such as `[:alpha:]` holds, as members of a regular expression's class. */
export const POSIX_CLASSES = new Map(
  Object.entries({
    alnum: 'a-zA-Z0-9',
    alpha: 'a-zA-Z',
    ascii: '\\x00-\\x7f',
    blank: ' \\t',
    cntrl: '\\x00-\\x1f\\x7f',
    digit: '0-9',
    graph: '!-~',
    lower: 'a-z',
    print: ' -~',
    punct: '!-\\/:-@\\[-`\\{-~',
    space: '\\s',
    upper: 'A-Z',
    word: '\\w',
    xdigit: 'a-fA-F0-9',
  }),
)
const MEMBER = /\[:(\w+):\]|(\\.|[^\\])(?:-(\\.|[^\\\]]))?/suy

const pointOf = (char: string): number => char.replace(/^\\/, '').codePointAt(0) ?? 0
const escaped = (point: number): string => `\\u{${point.toString(16)}}`

/** The class that opens here, as a regular expression's, unless it is not closed. */
export function readClass(glob: string, open: number): { source: string; end: number } | undefined {
  const isNegated = glob[open + 1] === '!' || glob[open + 1] === '^'
  const first = open + (isNegated ? 2 : 1)
  if (!glob.includes(']', first)) return undefined
  let members = ''
  let at = first
  for (; at === first || glob[at] !== ']'; at = MEMBER.lastIndex) {
    MEMBER.lastIndex = at
    const [whole, name, low = '', high = low] = MEMBER.exec(glob) ?? []
    if (!whole) return undefined
    const [from, to] = [pointOf(low), pointOf(high)]
    members += name ? (POSIX_CLASSES.get(name) ?? '') : `${escaped(from)}-${escaped(Math.max(from, to))}`
  }
  return { source: `[${isNegated ? '^' : ''}${members}]`, end: at + 1 }
}

const ROUTE = /^\[\[?(\.\.\.)?([a-z_]\w+(?:[-=][a-z]\w+)*)\]\]?(?:[./]|$)/i

/**
 * Whether the bracket here is part of a name such as `[id]`, `[id].tsx` or `[[...slug]]`.
 * People list a class in order, as in `[abc]`, and a word is seldom in order.
 */
export function isRouteName(glob: string, at: number): boolean {
  const start = glob[at - 1] === '[' ? at - 1 : at
  if (start > 0 && !'/{,'.includes(glob.charAt(start - 1))) return false
  const [whole, dots, word = ''] = ROUTE.exec(glob.slice(start)) ?? []
  const letters = word.toLowerCase()
  return Boolean(whole && (dots || whole[1] === '[' || letters !== letters.split('').toSorted().join('')))
}
