import { dirname, relative } from 'node:path'
import { isInside, type FileSystem, type PermissionRequest } from '../../core/index.js'
import { applyEdit, editInput } from './edit.js'
import { statFile } from './file.js'

const DIFF_LIMIT_MS = 500

/** What a Write or Edit would change, whole. */
export async function describeChange(
  fs: FileSystem,
  { toolName, input, cwd, paths: [path] }: PermissionRequest,
): Promise<string | undefined> {
  if (!path || (toolName !== 'Write' && toolName !== 'Edit')) return undefined
  const [before, after] = versions(fs, path, input)
  const { structuredPatch } = await import('diff')
  const hunks = structuredPatch(path, path, before, after, '', '', {
    context: 3,
    timeout: DIFF_LIMIT_MS,
    stripTrailingCr: true,
  })?.hunks
  const marked = (sign: string, text: string): string[] => text.split('\n').map((line) => sign + line)
  const lines = hunks?.flatMap((hunk) => [`@@ line ${hunk.oldStart} @@`, ...hunk.lines]) ?? [
    ...marked('-', before),
    ...marked('+', after),
  ]
  return [`--- ${isInside(cwd, path) ? relative(cwd, path) : path}`, ...lines].join('\n')
}

function versions(fs: FileSystem, path: string, input: Record<string, unknown>): [string, string] {
  try {
    statFile(fs, path, dirname(path))
    const before = fs.readFileSync(path, 'utf8')
    return [before, typeof input.content === 'string' ? input.content : applyEdit(before, editInput.parse(input)).text]
  } catch {
    // The file is new, or the edit does not fit it now. The call's own text is all there is to show.
    return [String(input.old_string ?? ''), String(input.content ?? input.new_string ?? '')]
  }
}
