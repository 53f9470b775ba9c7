import { getDefaults, Lexer, type Links, type Token } from 'marked'

const MAX_CHARS = 200_000
const MAX_DEPTH = 24
const MAX_PIECES = 20_000
const MAX_MS = 1000

/** The tokens of a text, or nothing if it is too long, deep or slow to read without stalling the screen. */
export function tokensOf(text: string, maxMs = MAX_MS): Token[] | undefined {
  if (text.length > MAX_CHARS) return undefined
  const deadline = performance.now() + maxMs
  // As an extension that matches nothing, it runs before every token.
  function checkClock(): undefined {
    if (performance.now() > deadline) throw new RangeError('Too slow')
  }
  const extensions = { renderers: {}, childTokens: {}, block: [checkClock], inline: [checkClock] }
  const lexer = new Lexer({ ...getDefaults(), extensions })
  let depth = 0
  const bounded =
    <Args extends unknown[], Result>(read: (...args: Args) => Result) =>
    (...args: Args): Result => {
      if (++depth > MAX_DEPTH) throw new RangeError('Too deep')
      const tokens = read.apply(lexer, args)
      depth--
      return tokens
    }
  Object.assign(lexer, { blockTokens: bounded(lexer.blockTokens), inlineTokens: bounded(lexer.inlineTokens) })
  // A table's short rows are filled up, so a few kilobytes could make millions of cells.
  const queue = lexer.inline.bind(lexer)
  lexer.inline = (...args) => {
    if (lexer.inlineQueue.length > MAX_PIECES) throw new RangeError('Too many pieces')
    return queue(...args)
  }
  try {
    const tokens = lexer.lex(text)
    return repeatedChars(text, tokens.links) > MAX_CHARS * 10 ? undefined : tokens
  } catch {
    return undefined
  }
}

/** At most how much text the link definitions add, since an address is shown at each use. */
function repeatedChars(text: string, links: Links): number {
  const longest = Object.values(links).reduce(
    (most, { href, title }) => Math.max(most, `${href}${title ?? ''}`.length),
    0,
  )
  return longest * text.split('[').length
}

const NAMES =
  'amp& lt< gt> quot" apos\' nbsp\u00a0 copy© reg® trade™ mdash— ndash– hellip… larr← rarr→ harr↔ times× middot· bull• deg° plusmn± le≤ ge≥ ne≠ laquo« raquo» lsquo‘ rsquo’ ldquo“ rdquo” euro€ pound£ sect§ check✓'
const ENTITIES = new Map(NAMES.split(' ').map((pair) => [`&${pair.slice(0, -1)};`, pair.slice(-1)]))

/**
 * The lexer decodes entities by number, which could bring in a character that hides or reorders text: that is spelled
 * out. Those by name are decoded here, and a rare one stays as written.
 */
export const readable = (text: string): string =>
  text
    .replace(/&[a-z]+;/g, (entity) => ENTITIES.get(entity) ?? entity)
    .replace(/(?![\n\t\u200c\u200d])[\p{Cc}\p{Cf}]/gu, (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`)
