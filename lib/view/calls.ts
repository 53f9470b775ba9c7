import { structuredPatch } from 'diff'

type Input = Record<string, unknown>

/** Beyond this, finding the smallest diff takes too long, and all of the old text is shown as replaced. */
const MAX_EDIT_LENGTH = 300

const isInput = (value: unknown): value is Input => typeof value === 'object' && value !== null
const textAt = (input: Input, ...keys: string[]): string | undefined =>
  keys.map((key) => input[key]).find((value) => typeof value === 'string')
const fileOf = (input: Input): string | undefined => textAt(input, 'file_path', 'path')

/** A call's command, or what it acts on. The input is as a model wrote it, so it may be anything. */
export function subjectOf(input: unknown): string {
  if (!isInput(input)) return String(input ?? '')
  const [pattern, file] = [textAt(input, 'pattern'), fileOf(input)]
  if (pattern !== undefined) return file ? `${pattern} in ${file}` : pattern
  return (
    textAt(input, 'command') ??
    file ??
    textAt(input, 'url', 'subject', 'plan') ??
    Object.entries(input)
      .map(([key, value]) => `${key}: ${typeof value === 'string' ? value : JSON.stringify(value)}`)
      .join(', ')
  )
}

export interface Change {
  file: string
  /** The text that goes and the text that comes, for each place. */
  sides: [before: string, after: string][]
}

/** What a call would change in a file. What `Write` replaces is not in its input, so all of its text is new. */
export function changeOf(tool: string, input: unknown): Change | undefined {
  const file = isInput(input) ? fileOf(input) : undefined
  if (!isInput(input) || file === undefined) return undefined
  const content = tool.toLowerCase() === 'write' ? textAt(input, 'content') : undefined
  if (content !== undefined) return { file, sides: [['', content]] }
  const edits = [input, ...(Array.isArray(input.edits) ? input.edits.filter(isInput) : [])]
  const sides = edits.flatMap((edit): Change['sides'] => {
    const before = textAt(edit, 'old_string', 'old_str', 'old_text')
    return before ? [[before, textAt(edit, 'new_string', 'new_str', 'new_text') ?? '']] : []
  })
  return sides.length > 0 ? { file, sides } : undefined
}

const whole = (text: string): string => (text === '' || text.endsWith('\n') ? text : `${text}\n`)
const marked = (mark: string, text: string): string[] =>
  text
    .split('\n')
    .slice(0, -1)
    .map((line) => mark + line)

function hunksOf(before: string, after: string): string[][] {
  const patch = before && structuredPatch('', '', before, after, '', '', { context: 3, maxEditLength: MAX_EDIT_LENGTH })
  return patch ? patch.hunks.map(({ lines }) => lines) : [[...marked('-', before), ...marked('+', after)]]
}

/** A call does not say where in the file it acts, so each hunk counts its lines from 1. A cut diff is still valid. */
export function unifiedDiff(
  { file, sides }: Change,
  maxLines: number,
  maxWidth: number,
): { diff: string; isCut: boolean } {
  const name = file.replaceAll('\n', ' ')
  const out = [`--- ${name}`, `+++ ${name}`]
  let [left, isCut] = [maxLines, false]
  for (const hunk of sides.flatMap(([before, after]) => hunksOf(whole(before), whole(after)))) {
    const lines = hunk.slice(0, left)
    left -= lines.length
    isCut ||= lines.length < hunk.length || lines.some((line) => line.length > maxWidth)
    if (lines.length === 0) continue
    const range = (other: string): string => {
      const count = lines.filter((line) => !line.startsWith(other)).length
      return `${Math.min(count, 1)},${count}`
    }
    out.push(`@@ -${range('+')} +${range('-')} @@`)
    for (const line of lines) out.push(line.length > maxWidth ? `${line.slice(0, maxWidth).toWellFormed()} …` : line)
  }
  return { diff: `${out.join('\n')}\n`, isCut }
}
