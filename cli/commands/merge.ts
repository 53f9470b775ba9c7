import fs from 'node:fs'
import { join } from 'node:path'
import { messageOf, printable } from '../../core/index.js'
import { entriesOf } from '../../plugins/worktrees/index.js'
import { print } from '../exit.js'
import { refuseMembers } from '../host.js'
import { copyCheckout, type CheckoutCopy } from './checkout-copy.js'
import { git, note, noteUnlanded, openRepo } from './team-repo.js'

const AS_IT_WAS = 'Nothing was merged, and your checkout is as it was.'

export async function merge(): Promise<number> {
  refuseMembers('merge')
  const team = await openRepo()
  const { repo, all } = team
  if ((await git(repo, ['status', '--porcelain', '-uno'])) || (await isMerging(repo))) {
    note(
      'Your checkout has uncommitted changes, so nothing was merged. Commit or stash them, and run `swarm merge` again.',
    )
    return 1
  }
  const atRisk = await untrackedInTheWay(repo, all)
  if (atRisk.length > 0) {
    note(
      `${all} would overwrite these, which git does not track in your checkout:\n${atRisk.map((path) => `- ${path}\n`).join('')}Nothing was merged. Move them away, and run \`swarm merge\` again.`,
    )
    return 1
  }
  const failure = await mergeOrRestore(repo, all)
  if (failure) note(failure)
  else await noteUnlanded(team)
  return failure ? 1 : 0
}

/** If the merge fails, says why, and how the checkout stands. */
async function mergeOrRestore(repo: string, all: string): Promise<string | undefined> {
  const [head, before] = [await git(repo, ['rev-parse', 'HEAD']), await statusOf(repo)]
  const paths = entriesOf(await git(repo, ['diff', '--name-only', '-z', '--no-renames', head, all, '--']))
  const gitDir = await git(repo, ['rev-parse', '--absolute-git-dir'])
  let copy: CheckoutCopy
  try {
    copy = copyCheckout(repo, gitDir, paths)
  } catch (error) {
    return `${messageOf(error)}\n${AS_IT_WAS} Mend that, and run \`swarm merge\` again.`
  }
  // Ctrl-C reaches git too. This process must outlive it, to put things back.
  process.on('SIGINT', outlive)
  try {
    print(printable(await git(repo, ['merge', '--no-edit', all])))
    return undefined
  } catch (error) {
    const now = await ask(repo, 'rev-parse', 'HEAD')
    if (now && now !== head)
      return `${messageOf(error)}\nYour branch moved all the same, from ${head} to ${now}. \`git status\` and \`git log\` show how it stands.`
    const left = await undo(repo, copy, before)
    return left.length === 0
      ? `${messageOf(error)}\n${AS_IT_WAS} ${await advice(repo, all)}`
      : `${messageOf(error)}\nNothing was merged, but your checkout is not as it was:\n${left.map((line) => `- ${line}\n`).join('')}All your tracked files were committed. Once the cause is mended, \`git reset --hard ${head}\` brings them back. It leaves new files (??) for you to delete.`
  } finally {
    copy.discard()
    process.off('SIGINT', outlive)
  }
}

const outlive = (): void => {}

/** Returns what is still not as it was, such as a file that a hook changed. */
async function undo(repo: string, copy: CheckoutCopy, before: string[]): Promise<string[]> {
  // A conflict can put a file at a path that neither side has.
  const conflicts = entriesOf(await ask(repo, 'diff', '--cached', '--name-only', '-z', '--diff-filter=U'))
  const had = new Set(await git(repo, ['ls-tree', '-r', '-z', '--name-only', 'HEAD']).then(entriesOf, () => conflicts))
  const failed = copy.restore(conflicts.filter((path) => !had.has(path)))
  if (await isMerging(repo)) await ask(repo, 'merge', '--quit')
  const after = await statusOf(repo).catch((error: unknown) => [`git status fails: ${messageOf(error)}`])
  const old = new Set(before)
  return [
    ...failed.map((path) => `${path} could not be put back`),
    ...after.filter((line) => !old.has(line)),
    ...((await isMerging(repo)) ? ['the merge is still open'] : []),
  ]
}

/** A hard link changes a file's ctime, for which git would run the filter that may just have failed. */
const statusOf = (repo: string): Promise<string[]> =>
  git(repo, ['-c', 'core.trustCtime=false', 'status', '--porcelain', '-z', '--no-renames', '-unormal']).then(entriesOf)

/** Gives no text if git failed. */
const ask = (repo: string, ...args: string[]): Promise<string> => git(repo, args).catch(() => '')

const isMerging = (repo: string): Promise<boolean> =>
  ask(repo, 'rev-parse', '-q', '--verify', 'MERGE_HEAD').then(Boolean)

/** Git overwrites ignored files without a word. A path that `all` only modifies counts too: the user may have untracked it since. */
async function untrackedInTheWay(repo: string, all: string): Promise<string[]> {
  const list = (...args: string[]): Promise<string[]> => git(repo, args).then(entriesOf)
  const tracked = new Set(await list('ls-files', '-z'))
  const written = await list('diff', '--name-only', '-z', '--no-renames', '--diff-filter=d', `HEAD...${all}`, '--')
  const found: string[] = []
  for (const path of new Set(written.flatMap((file) => (tracked.has(file) ? [] : (occupant(repo, file) ?? [])))))
    if ((await list('ls-files', '-z', '--others', '--', `:(literal,icase)${path}`)).length > 0) found.push(path)
  return found
}

/** What is on disk where a file would go: at its path, or in the place of one of its folders. */
function occupant(repo: string, file: string): string | undefined {
  let path = ''
  for (const part of file.split('/')) {
    path = join(path, part)
    const stats = fs.lstatSync(join(repo, path), { throwIfNoEntry: false })
    if (!stats?.isDirectory()) return stats && path
  }
  return path
}

/** A command that gets past the user's merge settings. Whether to set them aside is for the user to say. */
async function advice(repo: string, all: string): Promise<string> {
  const branch = await ask(repo, 'symbolic-ref', '--short', 'HEAD')
  const options = (await ask(repo, 'config', `branch.${branch}.mergeOptions`)).split(/\s+/)
  const isFastForwardOnly = options.includes('--ff-only') || (await ask(repo, 'config', 'merge.ff')) === 'only'
  const needsSignature =
    options.includes('--verify-signatures') ||
    (await ask(repo, 'config', '--bool', 'merge.verifySignatures')) === 'true'
  const needsCommit = isFastForwardOnly && (await ask(repo, 'rev-list', '-n1', `${all}..HEAD`)) !== ''
  const reasons = [
    needsCommit && 'Your git config allows only fast-forwards, and your branch has moved on.',
    needsSignature && "Your git config asks for signed commits, and the team's are unsigned.",
  ].filter(Boolean)
  if (reasons.length === 0) return `To resolve it yourself: git merge ${all}`
  const command = ['git merge', needsCommit && '--no-ff', needsSignature && '--no-verify-signatures', all]
  return `${reasons.join(' ')}\nTo make an exception, review \`swarm diff\` and run: ${command.filter(Boolean).join(' ')}`
}
