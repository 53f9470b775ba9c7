import * as z from 'zod'
import { filePath, MAX_FILE_BYTES } from './file.js'
import { plain } from '../../lib/files/line-ends.js'
import { MARK } from './redacted.js'

export const editInput = z.object({
  file_path: filePath,
  old_string: z.string().min(1).describe('The text to replace, as it stands in the file'),
  new_string: z.string().describe('The text to put in its place'),
  replace_all: z.boolean().optional(),
})
export type EditInput = z.infer<typeof editInput>

const MAX_PLACES = 1_000_000

/** Line ends need not match. New lines get the line end of the place that they go to, and the rest is untouched. */
export function applyEdit(
  original: string,
  { file_path, old_string, new_string, replace_all }: EditInput,
): { text: string; count: number; firstAt: number } {
  const [wanted, unix] = [plain(old_string), plain(new_string)]
  const places = placesOf(wanted, plain(original))
  const count = places.length
  if (count === 0 && wanted.includes(MARK))
    throw new Error(`old_string is not in ${file_path}. ${MARK} stands for a key: choose text before or after it.`)
  if (count === 0) throw new Error(`old_string is not in ${file_path}. Read the file, and copy the text exactly.`)
  if (count > MAX_PLACES)
    throw new Error(`old_string occurs over a million times in ${file_path}. Use Bash, with sed or the like.`)
  if (count > 1 && !replace_all)
    throw new Error(`old_string occurs ${count} times in ${file_path}. Add lines around it, or set replace_all.`)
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

/** Knuth-Morris-Pratt, since `indexOf` can take minutes to miss a long text in a repetitive file. */
function placesOf(wanted: string, text: string): number[] {
  const borders = new Uint32Array(wanted.length + 1)
  function extend(matched: number, code: number): number {
    while (matched > 0 && wanted.charCodeAt(matched) !== code) matched = borders[matched] ?? 0
    return wanted.charCodeAt(matched) === code ? matched + 1 : 0
  }
  for (let at = 1; at < wanted.length; at++) borders[at + 1] = extend(borders[at] ?? 0, wanted.charCodeAt(at))
  const places: number[] = []
  for (let at = 0, matched = 0; at < text.length && places.length <= MAX_PLACES; at++) {
    matched = extend(matched, text.charCodeAt(at))
    if (matched < wanted.length) continue
    places.push(at + 1 - matched)
    matched = 0
  }
  return places
}
