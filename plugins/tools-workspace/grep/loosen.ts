// From a JavaScript regular expression over text to one for ripgrep over bytes, which matches at least as much.

const MAX_CHARS = 2000
const MAX_SPELT_OUT = 8
const ANY_WIDE = String.raw`[\x80-\xff]+`
// A line's text lacks the file's byte order mark.
const LINE_START = String.raw`^(?:\xef\xbb\xbf)?`
const PLAIN_ESCAPE = String.raw`\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|[dDwWsSfnrtv]|[^\da-zA-Z])`
const GROUP = String.raw`\((?:\?(?:[:=!]|<[=!]|<[^>]+>))?`
const REPEAT = String.raw`(?:[*+?]|\{\d+(?:,\d*)?\})\??`
const token = (escape: string, flags: string): RegExp =>
  new RegExp(String.raw`(${GROUP}|${REPEAT}|[)|^$]|\\[bB])|(\[(?:\\[^]|[^\\\]])*\]|${escape}|[^\\])|[^]`, flags)
const TOKEN = token(PLAIN_ESCAPE, 'g')
const UNICODE_TOKEN = token(String.raw`\\[pPu]\{[^}]*\}|${PLAIN_ESCAPE}`, 'gu')

let units: string | undefined

/** There is no answer for what it does not know, such as a back-reference. */
export function loosen({ source, flags, unicode, ignoreCase }: RegExp, multiline = false): string | undefined {
  if (source.length > MAX_CHARS) return undefined
  const known = new Map<string, string>()
  const open: { before: string; isLookaround: boolean }[] = []
  let loose = ''
  for (const { 1: syntax, 2: atom } of source.matchAll(unicode ? UNICODE_TOKEN : TOKEN)) {
    if (atom) {
      if (!known.has(atom)) known.set(atom, bytesOf(atom, flags, multiline))
      loose += known.get(atom)
    } else if (!syntax) return undefined
    else if (syntax.startsWith('(')) {
      open.push({ before: loose, isLookaround: /[=!]$/.test(syntax) })
      loose = ''
    } else if (syntax === ')') {
      const group = open.pop()
      loose = `${group?.before}(?:${group?.isLookaround ? '' : loose})`
    } else if (syntax === '^') loose += /(^|\|)$/.test(loose) && !multiline && open.length === 0 ? LINE_START : '(?:)'
    // Ripgrep misses an empty match at the very end of a file.
    else if (syntax === '$' || syntax === '\\B') loose += '(?:)'
    // With these flags, two letters outside ASCII count as part of a word.
    else loose += syntax === '\\b' && unicode && ignoreCase ? '(?:)' : syntax
  }
  return loose
}

const hex = (text: string): string => Buffer.from(text).toString('hex').replace(/../g, '\\x$&')

/** What stands for one character is tried on every character, so no rule of classes or case is written twice. */
function bytesOf(atom: string, flags: string, multiline: boolean): string {
  units ??= Buffer.from(Uint16Array.from({ length: 0x10000 }, (_, code) => code).buffer).toString('utf16le')
  const one = new RegExp(atom, flags)
  const narrow: string[] = units.slice(0, 128).match(one) ?? []
  const wide: string[] = []
  for (const [char] of units.slice(128).matchAll(one)) if (wide.push(char) > MAX_SPELT_OUT) break
  // Bytes that are no UTF-8 are read as U+FFFD, and the sample has next to nothing past U+FFFF.
  const isVague =
    wide.length > MAX_SPELT_OUT ||
    /[\ud800-\udfff\ufffd]/.test(wide.join('')) ||
    (one.unicode && !/^\\?[ -~]$/.test(atom))
  const inLine = narrow.filter((char) => char !== '\n').join('')
  const options = [
    ...(inLine ? [`[${hex(inLine)}]`] : []),
    ...(multiline && narrow.includes('\n') ? [String.raw`\r?\n`] : []),
    ...(isVague ? [ANY_WIDE] : wide.map(hex)),
  ]
  return `(?:${options.join('|')})`
}
