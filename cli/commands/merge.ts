import fs from 'node:fs'
import { join } from 'node:path'
import { messageOf, printable } from '../../core/index.js'
import { entriesOf } from '../../plugins/worktrees/index.js'
import { print } from '../exit.js'
import { refuseMembers } from '../host.js'
import { git, note, noteUnlanded, openRepo } from './team-repo.js'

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
  try {
    print(printable(await git(repo, ['merge', '--no-edit', all])))
  } catch (error) {
    if (await isMerging(repo)) await git(repo, ['merge', '--abort'])
    note(`${messageOf(error)}\nNothing was merged, and your checkout is as it was. ${await advice(repo, all)}`)
    return 1
  }
  await noteUnlanded(team)
  return 0
}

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
