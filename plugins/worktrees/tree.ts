import { SwarmError } from '../../core/index.js'
import type { Git } from './git.js'

// What is done to one member's worktree. Nothing here discards a change that no commit holds.

const conflict = (files: string, start: string): SwarmError =>
  new SwarmError(
    'CONFLICT',
    `${start}:\n${files.replace(/^/gm, '- ')}\nEdit each so that it keeps both sides' intent and has no conflict markers. Do not run git for this.`,
  )

const isMerging = async (git: Git): Promise<boolean> =>
  (await git.attempt('rev-parse', '-q', '--verify', 'MERGE_HEAD')) !== undefined

/** Commits all changes. Unless `asItIs`, a merge that still has conflict markers is refused. */
export async function commitAll(git: Git, message: string, asItIs = false): Promise<void> {
  const merging = await isMerging(git)
  if (!merging && (await git('status', '--porcelain', '-unormal')) === '') return
  const marked = merging && !asItIs && (await git('diff', 'HEAD', '--name-only', '-G^(<{7}|>{7}) '))
  if (marked) throw conflict(marked, 'These files still have conflict markers')
  await git('add', '-A')
  if (merging || (await git.attempt('diff', '--cached', '--quiet')) === undefined)
    await git('commit', '-q', '-m', message)
}

/** Merges a commit in. A conflict stays in the files, for the author to resolve. */
export async function bringIn(git: Git, commit: string, message: string): Promise<void> {
  await commitAll(git, message)
  try {
    await git('merge', '-q', '--no-edit', '-m', 'Bring in landed work', commit)
  } catch (error) {
    const files = await git('diff', '--name-only', '--diff-filter=U')
    throw files ? conflict(files, 'Your changes conflict with work that has landed, in') : error
  }
}

/** Whether the worktree has anything that a commit lacks. */
export const hasWorkBeyond = async (git: Git, commit: string): Promise<boolean> =>
  (await git('status', '--porcelain', '-unormal')) !== '' ||
  (await git('diff', '--name-only', `${commit}...HEAD`)) !== ''
