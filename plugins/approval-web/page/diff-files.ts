import { parsePatch } from 'diff'

/** Lines in a row that are of one kind. They are drawn as one element, which keeps a long diff quick. */
export interface Run {
  kind: 'added' | 'removed' | 'same' | 'note'
  text: string
}

export interface FileDiff {
  /** Empty if the diff names no file. */
  name: string
  added: number
  removed: number
  runs: Run[]
}

const KINDS: Record<string, Run['kind']> = { '+': 'added', '-': 'removed', ' ': 'same' }
const HUNK = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/
// A request to edit names its one file once, and its hunks have no counts.
const REQUESTED = /^--- ([^\n]+)\n(@@ [^]*)/

/** Splits a unified diff by file. A diff may be cut or ill-formed, and still no line of its content is dropped. */
export function filesOf(diff: string): FileDiff[] {
  const [, name, change] = REQUESTED.exec(diff) ?? []
  if (name && change) return [fileOf(name, [], change.split('\n'))]
  const parts: { head: string[]; body: string[] }[] = []
  // How many lines the hunk has yet to give. Until then, "--- a" is a removed line.
  let [before, after] = [0, 0]
  const lines = diff ? diff.replace(/\n$/, '').split('\n') : []
  for (const [index, line] of lines.entries()) {
    const namesFile = before <= 0 && after <= 0 && line.startsWith('--- ') && lines[index + 1]?.startsWith('+++ ')
    let part = parts.at(-1)
    if (!part || line.startsWith('diff --git ') || (namesFile && part.body.length > 0)) {
      parts.push((part = { head: [], body: [] }))
      before = after = 0
    }
    const hunk = HUNK.exec(line)
    const isHead =
      namesFile || (line.startsWith('+++ ') && part.head.at(-1)?.startsWith('--- ')) || /^[^-+@ ]/.test(line)
    if (part.body.length === 0 && isHead) part.head.push(line)
    else part.body.push(line)
    if (hunk) [before, after] = [Number(hunk[1] ?? 1), Number(hunk[2] ?? 1)]
    if (/^[- ]/.test(line)) before--
    if (/^[+ ]/.test(line)) after--
  }
  return parts.map(({ head, body }) => fileOf(nameOf(head), head, body))
}

function fileOf(name: string, head: string[], body: string[]): FileDiff {
  const file: FileDiff = { name, added: 0, removed: 0, runs: [] }
  const notes = name ? head.filter((line) => !/^(diff --git |index |Index: |--- |\+\+\+ |=+$)/.test(line)) : head
  if (notes.length > 0) file.runs.push({ kind: 'note', text: `${notes.join('\n')}\n` })
  for (const line of body) {
    const kind = KINDS[line.charAt(0)] ?? 'note'
    const last = file.runs.at(-1)
    if (kind === 'added' || kind === 'removed') file[kind]++
    if (last?.kind === kind) last.text += `${line}\n`
    else file.runs.push({ kind, text: `${line}\n` })
  }
  return file
}

function nameOf(head: string[]): string {
  try {
    const [{ oldFileName, newFileName, isGit } = {}] = parsePatch(`${head.join('\n')}\n`)
    const isPrefixed =
      isGit || (/^(a\/|\/dev\/null$)/.test(oldFileName ?? '') && /^(b\/|\/dev\/null$)/.test(newFileName ?? ''))
    const names = [oldFileName, newFileName].flatMap((name) =>
      name && name !== '/dev/null' ? (isPrefixed ? name.replace(/^[ab]\//, '') : name) : [],
    )
    return [...new Set(names)].join(' → ')
  } catch {
    return ''
  }
}
