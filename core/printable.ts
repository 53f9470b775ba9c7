// Control characters but tab and newline, line separators, and the marks that reorder or hide text.
const UNSAFE = /[^\P{Cc}\t\n]|[\p{Bidi_Control}\u2028\u2029\u200b\u2060\ufeff]/gu

/** Spells out every character that could move a terminal's cursor, repaint it or reorder what it shows. */
export const printable = (text: string): string =>
  text.replace(UNSAFE, (character) => {
    const code = character.charCodeAt(0)
    if (character === '\r') return '\\r'
    return code < 0x100 ? `\\x${code.toString(16).padStart(2, '0')}` : `\\u${code.toString(16).padStart(4, '0')}`
  })
