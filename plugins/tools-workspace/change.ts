import { createHash } from 'node:crypto'
import { dirname } from 'node:path'
import * as z from 'zod'
import type { Inspection, Swarm, ToolContext } from '../../core/index.js'
import { applyEdits } from './apply-edit.js'
import { editsOf } from './edit-input.js'
import { statFile } from './file.js'
import { maskedFile } from './masked-file.js'
import { plain } from '../../lib/files/line-ends.js'
import { digestOfText, REWRITE, type Rewrite } from '../../lib/services/edits.js'

const KEY = 'tools-workspace'
export const CONTEXT_LINES = 3
// An excerpt crosses the channel with every call, asked or not.
const MAX_EXCERPT_CHARS = 1_000_000

/** What a Write or Edit would do, found beside the member, since the host may not have its files. */
const change = z.object({
  /** Equal for two changes that have the same diff, wherever in the file. */
  digest: z.string().optional(),
  /** The lines from the first that changes to the last, and those around them. */
  excerpt: z.object({ line: z.number(), before: z.string(), after: z.string() }).optional(),
  /** What the call does, if there is no excerpt to show it. */
  summary: z.string().optional(),
})
type Change = z.infer<typeof change>

export const changeOf = (call: Inspection): Change => change.safeParse(call.facts?.[KEY]).data ?? {}

export const changesFile = ({ toolName }: Inspection): boolean => toolName === 'Write' || toolName === 'Edit'

export function inspectChange(swarm: Swarm, call: Inspection): Inspection | undefined {
  const [path] = call.paths
  if (!path || !changesFile(call)) return undefined
  const { rewrite, ...change } = foresee(swarm, path, call.input)
  return { ...call, facts: { ...call.facts, [KEY]: change, ...(rewrite && { [REWRITE]: rewrite }) } }
}

function foresee(swarm: Swarm, path: string, input: Inspection['input']): Change & { rewrite?: Rewrite } {
  const { fs } = swarm.system
  try {
    const { content } = input
    if (typeof content === 'string' && !fs.existsSync(path))
      return { digest: compare(undefined, content).digest, rewrite: { to: digestOfText(content) } }
    statFile(fs, path, dirname(path))
    const before = fs.readFileSync(path, 'utf8')
    const masked = maskedFile(swarm, path, before)
    const { text: shown, count } =
      typeof content === 'string'
        ? { text: content, count: 0 }
        : applyEdits(masked.text, path, editsOf(input).map(masked.fit))
    const text = masked.restore(shown)
    const real = compare(before, text)
    const { digest } = real
    // Masked whole, since an excerpt may hold only the middle of a key.
    const after = swarm.secrets.mask(text)
    const { excerpt } = masked.text === before && after === text ? real : compare(masked.text, after)
    const rewrite = { from: digestOfText(before), to: digestOfText(text) }
    if (excerpt.before.length + excerpt.after.length <= MAX_EXCERPT_CHARS) return { digest, excerpt, rewrite }
    const summary = count
      ? `in ${count} ${count > 1 ? 'places' : 'place'}`
      : `in place of all ${before.length} characters`
    return { digest, rewrite, summary: `${summary}; the diff is too large to show` }
  } catch {
    // The call does not fit the file now. It says why when it runs, if it is allowed to.
    return {}
  }
}

/** Throws unless the change is the one that a person was shown. `before` is `undefined` for a new file. */
export function assertApproved({ asked }: ToolContext, file: string, before: string | undefined, after: string): void {
  if (asked && changeOf(asked).digest !== compare(before, after).digest)
    throw new Error(
      `${file} has changed since the approval was asked for, so nothing was written. Read it again, then make a new call.`,
    )
}

const fromEnd = (text: string, skipped: number): number => text.charCodeAt(text.length - 1 - skipped)

function compare(old: string | undefined, text: string): Required<Pick<Change, 'digest' | 'excerpt'>> {
  const shown = (whole: string): string => plain(whole).replace(/^\ufeff/, '')
  const [before, after] = [shown(old ?? ''), shown(text)]
  const shorter = Math.min(before.length, after.length)
  let [head, tail, line] = [0, 0, 1]
  while (head < shorter && before.charCodeAt(head) === after.charCodeAt(head)) head++
  while (head + tail < shorter && fromEnd(before, tail) === fromEnd(after, tail)) tail++
  let [start, end] = [head + 1, before.length - tail]
  for (let step = 0; step <= CONTEXT_LINES; step++) {
    start = start < 2 ? 0 : before.lastIndexOf('\n', start - 2) + 1
    end = before.indexOf('\n', end) + 1 || before.length
  }
  for (let at = 0; at < start; at++) if (before.charCodeAt(at) === 10) line++
  const excerpt = {
    line,
    before: before.slice(start, end),
    after: after.slice(start, end + after.length - before.length),
  }
  const hash = createHash('sha256').update(old === undefined ? 'new ' : `${excerpt.before.length} `)
  return { digest: hash.update(excerpt.before).update(excerpt.after).digest('hex'), excerpt }
}
