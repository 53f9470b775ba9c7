import { messageOf } from '../../../core/index.js'
import { commitOf, type Git } from '../git.js'
import { entriesOf } from '../staging.js'
import { isMerging } from '../tree.js'
import { advice } from './advice.js'
import { copyCheckout, type CheckoutCopy } from './checkout-copy.js'

export const AS_IT_WAS = 'Nothing was merged, and your checkout is as it was.'

export interface Merged {
  isMerged: boolean
  /** Git's report, or why it failed and how the checkout stands. */
  text: string
}

const failed = (text: string): Merged => ({ isMerged: false, text })

/** Merges into a checkout with no uncommitted changes. If git fails halfway, puts the checkout back. */
export async function mergeOrRestore(git: Git, source: string, flags: string[]): Promise<Merged> {
  const [head, before] = [await git('rev-parse', 'HEAD'), await statusOf(git)]
  const paths = entriesOf(await git('diff', '--name-only', '-z', '--no-renames', head, source, '--'))
  const gitDir = await git('rev-parse', '--absolute-git-dir')
  let copy: CheckoutCopy
  try {
    copy = copyCheckout(git.folder, gitDir, paths)
  } catch (error) {
    return failed(`${messageOf(error)}\n${AS_IT_WAS} Mend that, and run \`swarm merge\` again.`)
  }
  // Ctrl-C reaches git too. This process must outlive it, to put things back.
  process.on('SIGINT', outlive)
  try {
    const { exitCode, stdout, stderr } = await git.run('merge', '--no-edit', ...flags, source)
    if (exitCode === 0) return { isMerged: true, text: stdout.trimEnd() }
    const cause = `${stdout}${stderr}`.trim() || '`git merge` was stopped.'
    const now = await commitOf(git, 'HEAD')
    if (now && now !== head)
      return failed(
        `${cause}\nYour branch moved all the same, from ${head} to ${now}. \`git status\` and \`git log\` show how it stands.`,
      )
    const left = await undo(git, copy, before)
    return failed(
      left.length === 0
        ? `${cause}\n${AS_IT_WAS} ${await advice(git, source)}`
        : `${cause}\nNothing was merged, but your checkout is not as it was:\n${left.map((line) => `- ${line}\n`).join('')}All your tracked files were committed. Once the cause is mended, \`git reset --hard ${head}\` brings them back. It leaves new files (??) for you to delete.`,
    )
  } finally {
    copy.discard()
    process.off('SIGINT', outlive)
  }
}

const outlive = (): void => {}

/** Returns what is still not as it was, such as a file that a hook changed. */
async function undo(git: Git, copy: CheckoutCopy, before: string[]): Promise<string[]> {
  // A conflict can put a file at a path that neither side has.
  const conflicts = entriesOf((await git.attempt('diff', '--cached', '--name-only', '-z', '--diff-filter=U')) ?? '')
  const had = new Set(await git('ls-tree', '-r', '-z', '--name-only', 'HEAD').then(entriesOf, () => conflicts))
  const stuck = copy.restore(conflicts.filter((path) => !had.has(path)))
  if (await isMerging(git)) await git.attempt('merge', '--quit')
  const after = await statusOf(git).catch((error: unknown) => [`git status fails: ${messageOf(error)}`])
  const old = new Set(before)
  return [
    ...stuck.map((path) => `${path} could not be put back`),
    ...after.filter((line) => !old.has(line)),
    ...((await isMerging(git)) ? ['the merge is still open'] : []),
  ]
}

/** A hard link changes a file's ctime, for which git would run the filter that may just have failed. */
const statusOf = (git: Git): Promise<string[]> =>
  git('-c', 'core.trustCtime=false', 'status', '--porcelain', '-z', '--no-renames', '-unormal').then(entriesOf)
