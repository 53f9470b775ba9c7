import { join } from 'node:path'
import type { FileSystem } from '../../core/index.js'
import type { Git } from './git.js'
import { landingsOn, type Landed } from './history.js'
import { oneLine } from './message.js'
import { entriesOf } from './staging.js'
import { filesChanged } from './tree-diff.js'

const MAX_NAMED = 3

/** What a worktree's changes are: whose, and for which task. */
export type Side = Pick<Landed, 'member'> & Partial<Pick<Landed, 'task' | 'subject'>>

const labelOf = ({ member, task, subject }: Side): string =>
  task && subject ? `${oneLine(subject)} (${member})` : `Changes by ${member}`

/** After a merge of `commit` that conflicted: puts tasks and members in the markers, where git wrote `HEAD` and an id. */
export async function nameSides(fs: FileSystem, git: Git, commit: string, own: Side): Promise<void> {
  const labels = await labelsByPath(git, commit)
  for (const path of entriesOf(await git('diff', '--name-only', '-z', '--diff-filter=U'))) {
    const file = join(git.folder, path)
    if (!fs.lstatSync(file, { throwIfNoEntry: false })?.isFile()) continue
    const theirs = labels.get(path) ?? []
    const more = theirs.length > MAX_NAMED ? ` and ${theirs.length - MAX_NAMED} more` : ''
    const landed = theirs.slice(0, MAX_NAMED).join('; ') + more || 'the work of others'
    const before = fs.readFileSync(file)
    const after = relabel(before, commit, `yours: ${labelOf(own)}`, `landed: ${landed}`)
    if (!after.equals(before)) fs.writeFileSync(file, after)
  }
}

/** The landings that `commit` brings, newest first, for each path that they change. */
async function labelsByPath(git: Git, commit: string): Promise<Map<string, string[]>> {
  const labels = new Map<string, string[]>()
  for (const landing of (await landingsOn(git, 'HEAD', commit)).filter(({ undoneBy }) => !undoneBy))
    for (const { path } of await filesChanged(git, landing.parent, landing.commit))
      labels.set(path, [labelOf(landing), ...(labels.get(path) ?? [])])
  return labels
}

/** Changes only the markers of hunks that end in `commit`, and no other byte, whatever the file's encoding. */
export function relabel(file: Buffer, commit: string, ours: string, theirs: string): Buffer {
  const lines = file.toString('latin1').split('\n')
  const labels: Record<string, string> = { '<': ours, '|': 'before both', '>': theirs }
  /** The length of the markers of the hunk that is being read, from its end. */
  let size = 0
  for (let at = lines.length - 1; at >= 0; at--) {
    // After a rename, git adds `:PATH`.
    const [, marker = '', name, rest = ''] = /^(<+|\|+|>+) (HEAD|[\da-f]{7,})(:.*|\r?)$/s.exec(lines[at] ?? '') ?? []
    const kind = marker.charAt(0)
    if (kind === '>' && name === commit) size = marker.length
    else if (kind === '>' || !marker || marker.length !== size) continue
    lines[at] = `${marker} ${Buffer.from(labels[kind] ?? '').toString('latin1')}${rest.replace(/^:/, ', in ')}`
    if (kind === '<') size = 0
  }
  return Buffer.from(lines.join('\n'), 'latin1')
}
