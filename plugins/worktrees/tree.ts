import type { FileSystem } from '../../core/index.js'
import { closeConflicts, openConflicts } from './conflicts.js'
import { whole } from './cut-off.js'
import { commitOf, type Git } from './git.js'
import { nameSides, type Side } from './markers.js'
import { addAll, entriesOf, inBatches, madeBySetup } from './staging.js'
import type { Transfer } from './transfer.js'

// What is done to one member's worktree. Nothing here discards a change that no commit holds.

export const isMerging = async (git: Git): Promise<boolean> => (await commitOf(git, 'MERGE_HEAD')) !== undefined

const changedPaths = async (git: Git): Promise<string[]> =>
  entriesOf(await git('status', '--porcelain', '-z', '-uall', '--no-renames')).map((entry) => entry.slice(3))

/** The files that a merge of `commit` would bring. */
export const incomingPaths = async (git: Git, commit: string): Promise<string[]> =>
  entriesOf(await git('diff', '--name-only', '-z', '--no-renames', `HEAD...${commit}`, '--'))

/** Commits all changes, and says whether there were any. Unless `asItIs`, a merge that still has conflicts is refused. */
export async function commitAll(git: Git, message: string, asItIs = false): Promise<boolean> {
  const merging = await isMerging(git)
  const changes = await git('status', '--porcelain', '-z', '-unormal')
  if (!merging && changes === '') return false
  if (merging && !asItIs) await closeConflicts(git)
  // Where files were only added or changed, a second look at every folder is saved.
  await addAll(git, { mayHaveNewRepos: entriesOf(changes).some((entry) => !/^(\?\?|[ AM]{2}) .*[^/]$/s.test(entry)) })
  if (!merging && (await git.attempt('diff', '--cached', '--quiet')) !== undefined) return false
  await git('commit', '-q', '-m', message)
  return true
}

/** Makes the commits since `tip` one, so that a change which was refused and undone does not land as history. Gives the head. */
export async function squash(git: Git, tip: string, message: string): Promise<string> {
  const head = await git('rev-parse', 'HEAD')
  if (Number(await git('rev-list', '--count', `${tip}..${head}`, '--')) < 2) return head
  const one = await git('commit-tree', `${head}^{tree}`, '-p', tip, '-m', message)
  await git('update-ref', '--create-reflog', '-m', 'Squash', 'HEAD', one, head)
  return one
}

/** Merges a commit into a committed worktree. A conflict stays in the files, for the author to resolve. */
export async function bringIn(fs: FileSystem, git: Git, commit: string, own: Side): Promise<void> {
  const conflict = await whole(fs, git, async () => {
    await dropSetupInTheWay(git, commit)
    try {
      return void (await git('merge', '-q', '--no-edit', '-m', 'Bring in landed work', commit))
    } catch (error) {
      await nameSides(fs, git, commit, own)
      return (await openConflicts(git)) ?? Promise.reject(error)
    }
  })
  if (conflict) throw conflict
}

/** Git would refuse to merge over what `setup` changed, which is never committed. */
async function dropSetupInTheWay(git: Git, commit: string): Promise<void> {
  const made = await madeBySetup(git)
  if (made.size === 0) return
  const incoming = await incomingPaths(git, commit)
  const changed = new Set(await changedPaths(git))
  const inTheWay = incoming.filter((path) => made.has(path) && changed.has(path))
  await inBatches(git, ['add', '-f'], inTheWay)
  await inBatches(git, ['restore', '--source=HEAD', '--staged', '--worktree'], inTheWay)
}

/** Whether the worktree has changes that are not committed, other than those of `setup`. */
export async function isDirty({ git, tree }: Transfer): Promise<boolean> {
  const changed = await changedPaths(git)
  if (changed.length === 0) return false
  const made = await madeBySetup(git)
  return changed.some((path) => !made.has(path)) || (await tree()) !== (await git('rev-parse', 'HEAD^{tree}'))
}
