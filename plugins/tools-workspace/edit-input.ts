import { isDeepStrictEqual } from 'node:util'
import * as z from 'zod'
import { filePath } from './file.js'

const MAX_EDITS = 100

export const editAliases = {
  path: 'file_path',
  file: 'file_path',
  old_str: 'old_string',
  old_text: 'old_string',
  new_str: 'new_string',
  new_text: 'new_string',
}

const fields = { old_string: z.string(), new_string: z.string(), replace_all: z.boolean().optional() }
// Strict, since an entry with a path of its own would otherwise change the wrong file.
const oneEdit = z.strictObject(fields)
export type Edit = z.infer<typeof oneEdit>

/**
 * The call as policies see it. With `edits`, `old_string` and `new_string` hold the texts of all of them, one under the
 * other, so that a plugin which knows only those two still sees every word.
 */
export type EditInput = Edit & { file_path: string; edits?: Edit[] }

const sent = z.object({
  file_path: filePath,
  old_string: fields.old_string.optional(),
  new_string: fields.new_string.optional(),
  replace_all: fields.replace_all,
  edits: z.array(z.preprocess(withoutLabel, oneEdit)).optional(),
})

export const editInput: z.ZodType<EditInput> = sent.transform(({ file_path, edits = [], ...own }, context) => {
  function refuse(message: string, ...path: (string | number)[]): never {
    context.issues.push({ code: 'custom', message, path, input: own })
    return z.NEVER
  }
  if (edits.length > MAX_EDITS) return refuse(`One call takes up to ${MAX_EDITS}`, 'edits')
  const empty = edits.findIndex((edit) => !edit.old_string)
  if (empty >= 0) return refuse('Give the text to replace', 'edits', empty, 'old_string')
  const all: Edit[] = edits.map((edit) => ({ ...edit, replace_all: edit.replace_all ?? own.replace_all ?? false }))
  const { old_string, new_string } = own
  // Some models fill every field, with nothing or with a copy of an edit.
  const isFiller = (!old_string && !new_string) || [joined(all), ...all].some((edit) => sameTexts(edit, own))
  if (!all.length || !isFiller) {
    if (!old_string) return refuse('Give the text to replace. To make a file, use Write', 'old_string')
    if (new_string === undefined) return refuse('Give the text to put in its place, or "" to delete', 'new_string')
    if (!all.length) return { file_path, ...own, old_string, new_string }
    all.unshift({ old_string, new_string, replace_all: own.replace_all ?? false })
  }
  return { file_path, ...joined(all), ...(all.length > 1 && { edits: all }) }
})

const texts = z.object({ ...fields, edits: z.array(oneEdit).optional() })

/** The edits of a call that has been parsed, in order. */
export function editsOf(input: unknown): Edit[] {
  const { edits, ...own } = texts.parse(input)
  if (edits && !isDeepStrictEqual(joined(edits), own))
    throw new Error('A plugin changed this call, but not its edits. Make one edit a call.')
  return edits ?? [own]
}

const joined = (edits: Edit[]): Edit => ({
  old_string: edits.map((edit) => edit.old_string).join('\n'),
  new_string: edits.map((edit) => edit.new_string).join('\n'),
  replace_all: edits.some((edit) => edit.replace_all),
})

const sameTexts = (one: Edit, other: Partial<Edit>): boolean =>
  one.old_string === other.old_string && one.new_string === other.new_string

function withoutLabel(entry: unknown): unknown {
  if (typeof entry !== 'object' || !entry || !('description' in entry)) return entry
  const { description: _, ...edit } = entry
  return edit
}
