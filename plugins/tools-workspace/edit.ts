import { isUtf8 } from 'node:buffer'
import type { Swarm, Tool } from '../../core/index.js'
import { applyEdits, Miss } from './apply-edit.js'
import { assertApproved } from './change.js'
import { editAliases, editInput, editsOf, type EditInput } from './edit-input.js'
import { maskedFile } from './masked-file.js'
import { explainMiss, READ_AGAIN } from './miss.js'
import { statFile } from './file.js'
import { addsMark, markRefused } from './redacted.js'
import { replaceFile } from '../../lib/files/replace-file.js'
import { changedSinceSeen, linesSeen, noteSeen } from './seen.js'

const MAX_SHOWN_CHARS = 500

export const editTool = (swarm: Swarm): Tool<EditInput> => ({
  name: 'Edit',
  standsInFor: [
    'MultiEdit',
    'apply_patch',
    'edit_file',
    'replace',
    'str_replace',
    'str_replace_editor',
    'str_replace_based_edit_tool',
    'NotebookEdit',
  ],
  description:
    'Replace exact text in a file. old_string must occur once, unless replace_all is set. For several changes, give edits instead: in order, all or none.',
  input: editInput,
  aliases: editAliases,
  access: 'edit',
  side: 'runtime',
  paths: ({ file_path }) => [file_path],
  describe: ({ file_path }) => `Edit ${file_path}`,
  async run(input, context) {
    const { secrets, system } = swarm
    const { fs } = system
    const { member } = context
    const [path = ''] = context.paths
    const stats = statFile(fs, path, member.cwd)
    const bytes = fs.readFileSync(path)
    if (!isUtf8(bytes)) throw new Error(`${input.file_path} is not UTF-8, and an edit would damage it.`)
    const before = bytes.toString()
    const edits = editsOf(input)
    const masked = maskedFile(swarm, input.file_path, before)
    let edited
    try {
      edited = applyEdits(masked.text, input.file_path, edits.map(masked.fit))
    } catch (error) {
      if (!(error instanceof Miss)) throw error
      // Leave to edit a file is not leave to read it.
      const mayRead = (await context.readable([path])).length > 0
      throw new Error(`${error.message} ${mayRead ? explainMiss(error.text, error.edit) : READ_AGAIN}`, {
        cause: error,
      })
    }
    const { count, firstAt } = edited
    const text = masked.restore(edited.text)
    const note = masked.noteOn(text)
    assertApproved(context, input.file_path, before, text)
    if (edits.some((edit) => addsMark(edit.old_string, edit.new_string)) && secrets.redactKeys(before) !== before)
      throw markRefused(input.file_path)
    const written = await replaceFile(fs, path, Buffer.from(text), stats)
    // An edit does not show the member what someone else changed.
    if (!changedSinceSeen(member, path, stats)) noteSeen(member, path, written, linesSeen(member, path))
    if (edits.length > 1)
      return `Edited ${input.file_path}. All ${edits.length} edits are saved, in ${count} places.${note}`
    if (count > 1) return `Edited ${input.file_path} in ${count} places.${note}`
    // A model that can't see its change is apt to make it again.
    const shown = linesAt(edited.text, firstAt, input.new_string.length)
    return `Edited ${input.file_path}. The change is saved.${note}${shown.length > MAX_SHOWN_CHARS ? '' : ` It now reads:\n${shown}`}`
  },
})

/** The whole lines that hold a part of a text. */
function linesAt(text: string, start: number, length: number): string {
  const end = text.indexOf('\n', start + Math.max(length - 1, 0))
  return text.slice(text.slice(0, start).lastIndexOf('\n') + 1, end < 0 ? undefined : end).trimEnd()
}
