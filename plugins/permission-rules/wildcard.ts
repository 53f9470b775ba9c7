/** The plain pieces of a pattern. Each gap between two of them is a `*`. */
export type Pieces = readonly string[]

/**
 * Whether the gaps can be filled so as to give `text`. The earliest place for each piece is never a wrong choice,
 * so nothing is tried twice.
 */
export function fits(pieces: Pieces, text: string): boolean {
  const [first = '', last = ''] = [pieces[0], pieces.at(-1)]
  if (pieces.length < 2) return text === first
  if (!text.startsWith(first) || !text.endsWith(last)) return false
  let at = first.length
  for (const piece of pieces.slice(1, -1)) {
    const found = text.indexOf(piece, at)
    if (found < 0) return false
    at = found + piece.length
  }
  return at <= text.length - last.length
}

/** Cuts at each `*` that has no backslash before it. */
export const piecesOf = (pattern: string): Pieces =>
  pattern.split(/(?<!\\)\*/).map((piece) => piece.replaceAll('\\*', '*'))
