// Replaces credentials where they stand. It runs on every text of every step, so it is synchronous and looks before it scans.
import { labelledValues, TOKENS } from './rules.js'
import { isMasked, isOpaque } from './values.js'

/** Gives what stands in for a value. A value never holds a line break, so lines keep their numbers. */
type Replacer = (value: string) => string

// A word starts here, also after an escape such as \n, a colour code or %3D.
const START = String.raw`(?:(?<![\w-])|(?<=\\[nrt]|\[[\d;]{0,12}[mK]|%[\dA-F]{2}|^-))`
const PREFIXED = [
  ...Object.entries(TOKENS)
    .filter(([kind]) => !['private key', 'JSON Web Token'].includes(kind))
    .map(([, { source }]) => source.replace(/^(?:\(\?<!\[\\w-\]\)|\\b)/, '')),
  String.raw`eyJ[\w-]{8,4096}\.eyJ[\w-]{4,8192}\.[\w-]{16,2048}`,
  String.raw`(?:AKIA|ASIA)[A-Z\d]{16}(?![A-Za-z\d])`,
  String.raw`sk-(?:or-v1-)?[A-Za-z\d]{32,256}`,
  String.raw`(?:xox[abeoprs]|xapp)-\d[A-Za-z\d-]{16,256}`,
  String.raw`hooks\.slack\.com/services/T[\w/]{30,128}`,
  String.raw`(?:npm|hf|lin_api|shp(?:at|ca|pa|ss))_[A-Za-z\d]{32,256}`,
  String.raw`SG\.[\w-]{20,64}\.[\w-]{30,128}`,
  String.raw`(?:ops_eyJ|pypi-AgE)[\w+/=-]{50,2048}`,
]
const GITHUB = String.raw`gh[pousr]_[A-Za-z\d]{36,255}|github_pat_\w{60,255}`
const TOKEN = new RegExp(`${GITHUB}|${START}(?:${PREFIXED.join('|')})`, 'gm')
const TOKEN_HINT =
  /(?:gh[pousr]_|_pat_|sk-|gl[a-z]{2,3}-|k_(?:live|test)_|whsec_|AIza|eyJ|A[KS]IA|xox|xapp-|slack\.com|npm_|hf_|lin_api|shp|SG\.|pypi-)[\w.+/=-]{16}/
const LABEL_HINT =
  /(?:pass(?:word|wd|phrase)?|pwd|auth(?:orization)?|secret|token|key(?:_base)?)(?:\\?["']?[ \t]{0,16}[:=]|>[^\s<]{6,256}<\/| {1,4}["']?[^\s\d]{0,64}\d)|:\/\/[^\s/@]{1,400}@|bearer |curl |mysql|mariadb|redis-cli| login /gi
// What a line of plain code lacks: a digit, sign or quote that a value could have, or the look of a variable or command.
const VALUE_HINT = /[\d!@#%^*+"']|[A-Z]=|[Aa]uthorization|AUTHORIZATION| -/
const LABEL_WORD = /pass|pwd|auth|secret|token|key|bearer|curl|mysql|mariadb|redis-cli|docker|podman/i

const KEY_HINT = 'PRIVATE KEY'
const KEY_EDGE = /-----(BEGIN|END) [A-Z ]{0,16}PRIVATE KEY(?: BLOCK)?-----/g
// A leading + may be a diff's, and is left out so that a line has one mark wherever it is shown.
const RUN = /(?:(?<=\\[nr])|(?<![A-Za-z\d/\\]))[A-Za-z\d/][A-Za-z\d+/]*={0,2}/g
const FULL_LINE = 40
/** Room for a key's headers, or for what a tool prints before each line. */
const MAX_GAP = 300
const MAX_KEY_CHARS = 16_384

/** False for most texts, and never for one that holds a credential. */
export const mayHoldSecret = (text: string): boolean =>
  TOKEN_HINT.test(text) || text.includes(KEY_HINT) || text.search(LABEL_HINT) >= 0

export function replaceSecrets(text: string, replace: Replacer): string {
  let rest = text.includes(KEY_HINT) ? replaceSpans(text, keyLines(text), replace) : text
  if (TOKEN_HINT.test(rest)) rest = rest.replace(TOKEN, (token) => (isMasked(token) ? token : replace(token)))
  return replaceSpans(rest, labelled(rest), replace)
}

type Span = [start: number, end: number]

function replaceSpans(text: string, spans: Iterable<Span>, replace: Replacer): string {
  let [result, done] = ['', 0]
  for (const [start, end] of [...spans].sort((a, b) => a[0] - b[0] || b[1] - a[1])) {
    if (start < done) continue
    result += text.slice(done, start) + replace(text.slice(start, end))
    done = end
  }
  return result + text.slice(done)
}

/** The lines of private keys, also of one whose start or end was cut off. */
function* keyLines(text: string): Generator<Span> {
  const edges = [...text.matchAll(KEY_EDGE)]
  for (const [n, edge] of edges.entries()) {
    const [previous, next] = [edges[n - 1], edges[n + 1]]
    if (edge[1] === 'BEGIN') yield* linesBeside(text, edge.index + edge[0].length, next?.index ?? text.length, 'start')
    else if (previous?.[1] !== 'BEGIN')
      yield* linesBeside(text, Math.max(previous?.index ?? 0, edge.index - MAX_KEY_CHARS), edge.index, 'end')
  }
}

/** The full lines of base64 that follow each other from one side of a stretch, and the short one after them. */
function linesBeside(text: string, from: number, to: number, side: 'start' | 'end'): Span[] {
  const runs = [...text.slice(from, to).matchAll(RUN)].map(({ 0: run, index }): Span => [
    from + index,
    from + index + run.length,
  ])
  const full = runs.filter(([start, end]) => end - start >= FULL_LINE && !/^[\da-f]+$/.test(text.slice(start, end)))
  const lines: Span[] = []
  let at = side === 'start' ? from : to
  for (const [start, end] of side === 'start' ? full : full.reverse()) {
    if ((side === 'start' ? start - at : at - end) > MAX_GAP) break
    lines.push([start, end])
    at = side === 'start' ? end : start
  }
  const last = lines.at(side === 'start' ? -1 : 0)?.[1]
  if (last === undefined || to - last > MAX_GAP) return lines
  const endsLine = (end: number): boolean => end === to || /^(?:[\r\n]|\\+[rn]| -----)/.test(text.slice(end, end + 6))
  const short = runs.find(([start, end]) => start >= last && end - start >= 4 && endsLine(end))
  return short ? [...lines, short] : lines
}

/** Values that the words before them mark as credentials. Only the lines that have such a word are scanned. */
function* labelled(text: string): Generator<Span> {
  const hint = new RegExp(LABEL_HINT)
  for (let hit = hint.exec(text); hit; hit = hint.exec(text)) {
    const from = text.lastIndexOf('\n', hit.index) + 1
    hint.lastIndex = text.indexOf('\n', hit.index) + 1 || text.length
    const line = text.slice(from, hint.lastIndex)
    if (!VALUE_HINT.test(line)) continue
    for (const { kind, label, start, end } of labelledValues(line)) {
      const overflow = end - start < 256 ? '' : (/^[\w+/=.~-]*/.exec(line.slice(end))?.[0] ?? '')
      const whole = line.slice(start, end) + overflow
      const value = whole.replace(/\\[nr].*/, '').replace(/[\\`.)\]}>\r]{1,8}$/, '')
      if (isWorthHiding(kind, label, value)) yield [from + start, from + start + value.length]
    }
  }
}

/** Stricter than the filter that refuses a text, since a member has to work with the code that it reads. */
function isWorthHiding(kind: string, label: string, value: string): boolean {
  // A mark must not hide a command from the person who approves it.
  if (/[\s`]|\$[({]|[;|&<>].*\/|\[(?:masked-|redacted)/.test(value)) return false
  if (kind !== 'password or token') return value.length >= 4
  const isPlainlySet = /^[A-Z_]+=["']?$/.test(label) || /^(?:pass|pwd).*["']$/i.test(label)
  return isPlainlySet ? value.length >= 6 : value.length >= 8 && isOpaque(value) && /\D/.test(value)
}

/** Where the part of a growing text starts that may yet turn out to be a credential, or to label one. */
export function unsettledFrom(text: string): number {
  const edge = text.includes(KEY_HINT) ? [...text.matchAll(KEY_EDGE)].at(-1) : undefined
  const line = text.lastIndexOf('\n') + 1
  if (edge) {
    const end = edge.index + edge[0].length
    const lastLine = keyLinesEnd(text) ?? end
    const isOpen = edge[1] === 'BEGIN' ? text.length - Math.max(lastLine, end) <= MAX_GAP + 100 : end > line
    if (isOpen) return text.lastIndexOf('\n', Math.max(0, text.lastIndexOf('-----BEGIN', edge.index))) + 1
  }
  const rest = text.slice(line)
  if (rest.includes('-----') || LABEL_WORD.test(rest)) return line
  return line + Math.max(rest.lastIndexOf(' '), rest.lastIndexOf('\r')) + 1
}

const keyLinesEnd = (text: string): number | undefined => [...keyLines(text)].at(-1)?.[1]
