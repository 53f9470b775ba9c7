const ALIGN_LIMIT_MS = 500
const MAX_MIXED_LINES = 500_000

const [CR, LF] = [13, 10]

/** The text with LF for each CRLF. `replaceAll` takes seconds on millions of lines. */
export function plain(text: string): string {
  if (!text.includes('\r\n')) return text
  const bytes = Buffer.from(text)
  let length = 0
  for (let at = 0; at < bytes.length; at++)
    if (bytes[at] !== CR || bytes[at + 1] !== LF) bytes[length++] = bytes[at] ?? 0
  return bytes.toString('utf8', 0, length)
}

/** A file's new text with the old one's line ends. Where those are mixed, a line keeps its own and a new line takes its neighbour's. */
export async function keepLineEnds(before: string, after: string): Promise<string> {
  if (!before.includes('\n')) return before.includes('\r') ? plain(after).replaceAll('\n', '\r') : after
  if (!before.includes('\r\n')) return after
  if (!/(?<!\r)\n/.test(before)) return plain(after).replaceAll('\n', '\r\n')

  const { diffArrays } = await import('diff')
  const old = before.split('\n', MAX_MIXED_LINES + 1)
  const parts =
    old.length <= MAX_MIXED_LINES &&
    diffArrays(plain(before).split('\n'), plain(after).split('\n'), { timeout: ALIGN_LIMIT_MS })
  if (!parts)
    throw new Error('The file has mixed line ends, and too much differs to keep them. Change it in parts, with Edit.')
  // The last piece has no line end of its own.
  const endOf = (line: number): string => (old[Math.min(line, old.length - 2)]?.endsWith('\r') ? '\r\n' : '\n')
  const pieces: string[] = []
  let at = 0
  let replaced = 0
  for (const { value, added, removed } of parts) {
    if (removed) at += value.length
    else
      for (const [index, line] of value.entries())
        pieces.push(line, endOf(added ? Math.max(Math.min(at - replaced + index, at - 1), 0) : at++))
    replaced = removed ? value.length : 0
  }
  return pieces.slice(0, -1).join('')
}
