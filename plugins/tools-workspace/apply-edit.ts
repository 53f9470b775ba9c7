import { plain } from '../../lib/files/line-ends.js'
import type { Edit } from './edit-input.js'
import { MAX_FILE_BYTES } from './file.js'
import { lineNumbers, placesOf } from './places.js'
import { MARK } from './redacted.js'

const MAX_PLACES = 1_000_000
const MAX_LISTED_PLACES = 20

/** An `old_string` that is not in the text. It carries both, so that the search for a near match is made only if wanted. */
export class Miss extends Error {
  constructor(
    message: string,
    readonly text: string,
    readonly edit: Edit,
  ) {
    super(message)
  }
}

interface Edited {
  text: string
  count: number
  /** Where the last edit made its first change. */
  firstAt: number
}

/** Each edit works on the result of the one before. An error names the one that failed. */
export function applyEdits(original: string, file_path: string, edits: Edit[]): Edited {
  let edited: Edited = { text: original, count: 0, firstAt: 0 }
  for (const [index, edit] of edits.entries())
    try {
      const next = applyEdit(edited.text, { file_path, ...edit })
      edited = { ...next, count: edited.count + next.count }
    } catch (error) {
      const basis = index ? ' What follows is about the text as the edits before it would leave it.' : ''
      if (edits.length > 1 && error instanceof Error)
        error.message = `Edit ${index + 1} of ${edits.length} failed, so none was made.${basis}\n${error.message}`
      throw error
    }
  return edited
}

/** Line ends need not match. New lines get the line end of the place that they go to, and the rest is untouched. */
export function applyEdit(
  original: string,
  { file_path, old_string, new_string, replace_all }: Edit & { file_path: string },
): Edited {
  const [text, wanted, unix] = [plain(original), plain(old_string), plain(new_string)]
  const places = wanted ? placesOf(wanted, text, MAX_PLACES + 1) : []
  const count = places.length
  if (count === 0 && wanted.includes(MARK))
    throw new Error(`old_string is not in ${file_path}. ${MARK} stands for a key: choose text before or after it.`)
  if (count === 0) throw new Miss(`old_string is not in ${file_path}.`, text, { old_string: wanted, new_string: unix })
  if (count > MAX_PLACES)
    throw new Error(`old_string occurs over a million times in ${file_path}. Use Bash, with sed or the like.`)
  if (count > 1 && !replace_all)
    throw new Error(
      `old_string occurs ${count} times in ${file_path}, at ${listLines(text, places)}. Add lines around it, or set replace_all.`,
    )
  if (original.length + count * (unix.length - wanted.length) > MAX_FILE_BYTES)
    throw new Error(`The edit would make ${file_path} larger than the limit of 20 MiB.`)

  let returns = 0
  let nextReturn = original.indexOf('\r\n')
  /** Where a place in the plain text is in the original. Places must come in order. */
  function inOriginal(place: number): number {
    for (; nextReturn >= 0 && nextReturn < place + returns; returns++)
      nextReturn = original.indexOf('\r\n', nextReturn + 2)
    return place + returns
  }
  const windows = unix.replaceAll('\n', '\r\n')
  const lastEnd = original.lastIndexOf('\n')
  const pieces: string[] = []
  let [done, lineEnd] = [0, -1]
  for (const place of places) {
    const start = inOriginal(place)
    if (lineEnd < start) lineEnd = start > lastEnd ? lastEnd : original.indexOf('\n', start)
    pieces.push(original.slice(done, start), original[lineEnd - 1] === '\r' ? windows : unix)
    done = inOriginal(place + wanted.length)
  }
  return { text: pieces.join('') + original.slice(done), count, firstAt: pieces[0]?.length ?? 0 }
}

function listLines(text: string, places: number[]): string {
  const lines = [...new Set(lineNumbers(text, places))]
  const more = lines.length > MAX_LISTED_PLACES ? ` and ${lines.length - MAX_LISTED_PLACES} more` : ''
  return `${lines.length > 1 ? 'lines' : 'line'} ${lines.slice(0, MAX_LISTED_PLACES).join(', ')}${more}`
}
