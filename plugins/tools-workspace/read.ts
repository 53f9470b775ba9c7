import { isUtf8 } from 'node:buffer'
import { extname } from 'node:path'
import * as z from 'zod'
import type { Swarm, Tool } from '../../core/index.js'
import { filePath, isBinary, statFile } from './file.js'
import { noteRead } from './seen.js'

const input = z.object({
  file_path: filePath,
  offset: z.int().nonnegative().optional().describe('First line, from 1'),
  limit: z.int().positive().optional().describe('Number of lines'),
})

// A longer result is cut in the middle.
const MAX_RESULT_CHARS = 30_000
// Under the limit on a result, so that a long file is paged and not cut in the middle.
const PAGE_CHARS = 29_000
const MAX_IMAGE_BYTES = 3_500_000
const IMAGE_TYPES = new Map(
  Object.entries({ '.png': 'png', '.jpg': 'jpeg', '.jpeg': 'jpeg', '.gif': 'gif', '.webp': 'webp' }),
)
const NOT_UTF8 =
  '[This file is not UTF-8. \ufffd stands for bytes that can not be shown, and Edit and Write refuse it.]'
const decoder = new TextDecoder()

export const readTool = ({ system: { fs }, secrets }: Swarm): Tool<z.infer<typeof input>> => ({
  name: 'Read',
  description: 'Read a text file or an image. A long file comes in pages.',
  aliases: {
    path: 'file_path',
    file: 'file_path',
    filename: 'file_path',
    absolute_path: 'file_path',
    target_file: 'file_path',
    start_line: 'offset',
    num_lines: 'limit',
    max_lines: 'limit',
  },
  standsInFor: [
    'read_file',
    'read_many_files',
    'view',
    'view_file',
    'view_image',
    'open_file',
    'cat',
    'NotebookRead',
    'Skill',
  ],
  input,
  access: 'read',
  side: 'runtime',
  paths: ({ file_path }) => [file_path],
  describe: ({ file_path }) => `Read ${file_path}`,
  run({ offset, limit }, { member, paths: [path = ''] }) {
    const stats = statFile(fs, path, member.cwd)
    const bytes = fs.readFileSync(path)
    if (!isBinary(bytes)) {
      const first = offset || 1
      // Masked whole, since a page may hold only the middle of a key.
      const { text, last } = page(secrets.mask(decoder.decode(bytes)), first, limit ?? Infinity)
      noteRead(member, path, stats, first, text.length > MAX_RESULT_CHARS ? 0 : last)
      return isUtf8(bytes) ? text : `${text}\n${NOT_UTF8}`
    }
    const type = IMAGE_TYPES.get(extname(path).toLowerCase())
    if (!type) throw new Error(`${path} is not UTF-8 text (${bytes.length} bytes).`)
    if (bytes.length > MAX_IMAGE_BYTES) throw new Error(`${path} is larger than the limit of 3.5 MB for an image.`)
    return {
      text: `An image of ${bytes.length} bytes.`,
      images: [{ mediaType: `image/${type}`, data: bytes.toString('base64') }],
    }
  },
})

/** `last` is the number of the page's last line, or `Infinity` if the file ends there. */
function page(text: string, first: number, limit: number): { text: string; last: number } {
  if (first === 1 && limit === Infinity && text.length <= PAGE_CHARS)
    return { text: text || '(The file is empty.)', last: Infinity }
  const lines = text.replace(/\n$/, '').split('\n')
  if (first > lines.length) throw new Error(`The file has only ${lines.length} lines.`)
  let last = first
  for (let size = lines[first - 1]?.length ?? 0; last < lines.length && last - first + 1 < limit; last++) {
    size += (lines[last]?.length ?? 0) + 1
    if (size > PAGE_CHARS) break
  }
  const more = last < lines.length ? ` Go on with offset ${last + 1}.` : ''
  return {
    text: `${lines.slice(first - 1, last).join('\n')}\n[Lines ${first} to ${last} of ${lines.length}.${more}]`,
    last: more ? last : Infinity,
  }
}
