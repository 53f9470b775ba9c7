import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { MAX_RESULT_CHARS, MAX_SAVED_OUTPUT_CHARS } from '../limits.js'
import { inFolder } from '../store/disk.js'
import { outputDir } from '../store/layout.js'
import type { RuntimeHost } from './host.js'

// Leaves room, under the limit, for the note in the middle and a tool's own closing words.
const END_CHARS = MAX_RESULT_CHARS / 2 - 500

export interface Output {
  /** Where the whole of it goes, if it is long or is a log. */
  path: string
  write(text: string): void
  /** Both ends of what was written, and where the rest is. */
  finish(): string
}

/** Takes any amount of output in bounded memory and disk. A log is saved from its start, other output only once it is long. */
export function captureOutput(
  { system: { fs }, secrets, paths }: RuntimeHost,
  member: string,
  isLog = false,
  onOutput?: (text: string) => void,
): Output {
  const path = join(outputDir(paths, member), `${randomUUID().slice(0, 8)}.log`)
  let [head, tail] = ['', '']
  let [length, saved] = [0, 0]
  let canSave = true

  function save(text: string): void {
    if (!canSave || saved >= MAX_SAVED_OUTPUT_CHARS) return
    const part = text.slice(0, MAX_SAVED_OUTPUT_CHARS - saved)
    saved += part.length
    try {
      const note = saved < MAX_SAVED_OUTPUT_CHARS ? '' : '\n[No more was saved.]\n'
      inFolder(fs, path, () => fs.appendFileSync(path, part + note, { mode: 0o600 }))
    } catch {
      canSave = false
    }
  }

  function take(text: string): void {
    onOutput?.(text)
    const wasShort = length <= 2 * END_CHARS
    length += text.length
    if (isLog || length > 2 * END_CHARS) save(wasShort && !isLog ? head + tail + text : text)
    const room = END_CHARS - head.length
    head += text.slice(0, room)
    tail += text.slice(room)
    if (length > 2 * END_CHARS) tail = tail.slice(-END_CHARS)
  }

  if (isLog) save('')
  const redacted = secrets.stream(take)
  return {
    path,
    write: redacted.write,
    finish() {
      redacted.flush()
      if (length <= 2 * END_CHARS) return head + tail
      const kept = saved < length ? `Its first ${saved.toLocaleString('en')} characters are` : 'All of it is'
      const where = canSave ? `${kept} in ${path}` : 'It could not be saved'
      const cut = (length - 2 * END_CHARS).toLocaleString('en')
      // Providers refuse half of a surrogate pair.
      const [start, end] = [head.replace(/[\ud800-\udbff]$/, ''), tail.replace(/^[\udc00-\udfff]/, '')]
      return `${start}\n[${cut} characters of the output are cut here. ${where}]\n${end}`
    },
  }
}

/** A tool's text as the model gets it: without keys or halves of characters, and within the limit. */
export function fitResult(host: RuntimeHost, member: string, text: string): string {
  if (text.length <= MAX_RESULT_CHARS) return host.secrets.redact(text).toWellFormed()
  const output = captureOutput(host, member)
  output.write(text)
  return output.finish().toWellFormed()
}
