/** What a member is shown in place of a key. */
export const MARK = '[redacted]'

export const addsMark = (before: string, after: string): boolean =>
  after.includes(MARK) && after.split(MARK).length > before.split(MARK).length

/** The host may have hidden a key that the member's own process does not know, so any word that could be one counts. */
export function dropsLongWord(before: string, after: string): boolean {
  const wordsOf = (text: string): string[] => text.split(/[\s"'`]+/).filter((word) => word.length >= 12)
  const kept = new Set(wordsOf(after))
  return wordsOf(before).some((word) => !kept.has(word))
}

export const markRefused = (file: string): Error =>
  new Error(
    `${file} was not changed: ${MARK} is what you are shown in place of a key, and writing it would not write the key. Use Edit on the text before or after the key.`,
  )
