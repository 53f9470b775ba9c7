import { isUtf8 } from 'node:buffer'
import * as z from 'zod'
import type { FileSystem, Tool } from '../../core/index.js'
import { changedSinceSeen, filePath, noteSeen, statFile } from './file.js'

export const editInput = z.object({
  file_path: filePath,
  old_string: z.string().min(1).describe('The text to replace, as it stands in the file'),
  new_string: z.string().describe('The text to put in its place'),
  replace_all: z.boolean().optional(),
})
type Input = z.infer<typeof editInput>

const MAX_SHOWN_CHARS = 500

export const editTool = (fs: FileSystem): Tool<Input> => ({
  name: 'Edit',
  description: 'Replace exact text in a file. old_string must occur once, unless replace_all is set.',
  input: editInput,
  access: 'edit',
  side: 'runtime',
  paths: ({ file_path }) => [file_path],
  describe: ({ file_path }) => `Edit ${file_path}`,
  run(input, { member, paths: [path = ''] }) {
    const stats = statFile(fs, path, member.cwd)
    const bytes = fs.readFileSync(path)
    if (!isUtf8(bytes)) throw new Error(`${input.file_path} is not UTF-8, and an edit would damage it.`)
    const { text, count, firstAt } = applyEdit(bytes.toString(), input)
    fs.writeFileSync(path, text)
    // An edit does not show the member what someone else changed.
    if (!changedSinceSeen(member, path, stats)) noteSeen(member, path, fs.statSync(path))
    if (count > 1) return `Edited ${input.file_path} in ${count} places.`
    // A model that can't see its change is apt to make it again.
    const shown = linesAt(text, firstAt, input.new_string.length)
    return `Edited ${input.file_path}. The change is saved.${shown.length > MAX_SHOWN_CHARS ? '' : ` It now reads:\n${shown}`}`
  },
})

/** The whole lines that hold a part of a text. */
function linesAt(text: string, start: number, length: number): string {
  const end = text.indexOf('\n', start + Math.max(length - 1, 0))
  return text.slice(text.slice(0, start).lastIndexOf('\n') + 1, end < 0 ? undefined : end).trimEnd()
}

/** Line ends need not match. New lines get the line end of the place that they go to, and the rest is untouched. */
export function applyEdit(
  original: string,
  { file_path, old_string, new_string, replace_all }: Input,
): { text: string; count: number; firstAt: number } {
  const plain = (text: string): string => text.replaceAll('\r\n', '\n')
  const [first = '', ...rest] = plain(original).split(plain(old_string))
  if (rest.length === 0) throw new Error(`old_string is not in ${file_path}. Read the file, and copy the text exactly.`)
  if (rest.length > 1 && !replace_all)
    throw new Error(`old_string occurs ${rest.length} times in ${file_path}. Add lines around it, or set replace_all.`)

  let at = 0
  /** The original text for the next `length` characters of the plain text. */
  function advance(length: number): string {
    const start = at
    for (let left = length; left > 0; left--) at += original.startsWith('\r\n', at) ? 2 : 1
    return original.slice(start, at)
  }
  let text = advance(first.length)
  const firstAt = at
  const oldLength = plain(old_string).length
  let lineEnd = -1
  for (const between of rest) {
    if (lineEnd < at) lineEnd = original.includes('\n', at) ? original.indexOf('\n', at) : original.lastIndexOf('\n')
    advance(oldLength)
    text +=
      (original[lineEnd - 1] === '\r' ? plain(new_string).replaceAll('\n', '\r\n') : plain(new_string)) +
      advance(between.length)
  }
  return { text, count: rest.length, firstAt }
}
