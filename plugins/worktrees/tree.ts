import { closeConflicts, openConflicts } from './conflicts.js'
import type { Git } from './git.js'
import { addAll } from './staging.js'

// What is done to one member's worktree. Nothing here discards a change that no commit holds.

const isMerging = async (git: Git): Promise<boolean> =>
  (await git.attempt('rev-parse', '-q', '--verify', 'MERGE_HEAD')) !== undefined

/** Commits all changes. Unless `asItIs`, a merge that still has conflicts is refused. */
export async function commitAll(git: Git, message: string, asItIs = false): Promise<void> {
  const merging = await isMerging(git)
  if (!merging && (await git('status', '--porcelain', '-unormal')) === '') return
  if (merging && !asItIs) await closeConflicts(git)
  await addAll(git)
  if (merging || (await git.attempt('diff', '--cached', '--quiet')) === undefined)
    await git('commit', '-q', '-m', message)
}

/** Merges a commit in. A conflict stays in the files, for the author to resolve. */
export async function bringIn(git: Git, commit: string, message: string): Promise<void> {
  await commitAll(git, message)
  try {
    await git('merge', '-q', '--no-edit', '-m', 'Bring in landed work', commit)
  } catch (error) {
    throw (await openConflicts(git)) ?? error
  }
}

/** Whether the worktree has anything that a commit lacks. */
export const hasWorkBeyond = async (git: Git, commit: string): Promise<boolean> =>
  (await git('status', '--porcelain', '-unormal')) !== '' ||
  (await git('diff', '--name-only', `${commit}...HEAD`)) !== ''
