import { relative } from 'node:path'
import { isInside, type PermissionRequest } from '../../core/index.js'
import { changeOf, changesFile, CONTEXT_LINES } from './change.js'
import { plain } from '../../lib/files/line-ends.js'

const DIFF_LIMIT_MS = 500

/** What a Write or Edit would change, whole. */
export async function describeChange(request: PermissionRequest): Promise<string | undefined> {
  const { input, cwd } = request
  const [path] = request.paths
  if (!path || !changesFile(request)) return undefined
  const { excerpt, summary } = changeOf(request)
  // The file is new, the edit does not fit it or the diff is too large. The call's own text is all there is to show.
  const { line, before, after } = excerpt ?? {
    line: 1,
    before: plain(String(input.old_string ?? '')),
    after: plain(String(input.content ?? input.new_string ?? '')),
  }
  const { structuredPatch } = await import('diff')
  const hunks = summary
    ? undefined
    : structuredPatch(path, path, before, after, '', '', { context: CONTEXT_LINES, timeout: DIFF_LIMIT_MS })?.hunks
  const marked = (sign: string, text: string): string[] => (text ? [sign + text.replaceAll('\n', `\n${sign}`)] : [])
  const lines = hunks?.flatMap((hunk) => [`@@ line ${hunk.oldStart + line - 1} @@`, ...hunk.lines]) ?? [
    `@@ ${summary ?? `line ${line}`} @@`,
    ...marked('-', before),
    ...marked('+', after),
  ]
  return [`--- ${isInside(cwd, path) ? relative(cwd, path) : path}`, ...lines].join('\n')
}
