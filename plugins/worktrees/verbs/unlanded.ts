import fs from 'node:fs'
import { ALL } from '../../../lib/worktree-places.js'
import { treeOf } from '../applied.js'
import { commitOf, gitIn, type Git } from '../git.js'
import { storedIgnored } from '../ignored.js'
import { MemberBranches } from '../member-branches.js'
import { nestedWork } from '../nested.js'
import { transferIn } from '../transfer.js'
import type { Repo } from './repo.js'
import { foreground, note } from './terminal.js'

const gitAt = (folder: string): Git => gitIn(foreground, folder, 'swarm', { GIT_OPTIONAL_LOCKS: '0' })

/** A worktree may have been removed, or have lost its repository to a fresh clone. */
const headIn = async (folder: string): Promise<string | undefined> =>
  fs.existsSync(folder) ? commitOf(gitAt(folder), 'HEAD') : undefined

/** The trees before and after what a member has not landed: in its worktree, or without one on its branch. Absent if there is nothing. */
export async function unlandedBy({ git, all, tip, places }: Repo, name: string): Promise<string[] | undefined> {
  const folder = places.worktree(name)
  const checkedOut = await headIn(folder)
  const head = checkedOut ?? (await commitOf(git, `refs/heads/${places.branch(name)}`))
  if (!head) return undefined
  const before = await treeOf(git, await new MemberBranches(fs, all, places).fork(git, name, tip, head))
  const after = checkedOut ? await transferIn(foreground, folder, name).tree() : await treeOf(git, head)
  return before === after ? undefined : [before, after]
}

export async function noteUnlanded(repo: Repo): Promise<void> {
  const { worktree, branch } = repo.places
  for (const name of repo.names) {
    const where = fs.existsSync(worktree(name)) ? `in ${worktree(name)}` : `on ${branch(name)}`
    if (await unlandedBy(repo, name))
      note(`${name} has work that has not landed: \`swarm diff ${name}\` shows it, ${where}.`)
    await noteHidden(repo, name)
  }
}

/** No diff shows ignored files, or work inside a nested repository. Absent if the member has no worktree. */
export async function hiddenWork({ team, places }: Repo, name: string): Promise<string[] | undefined> {
  const folder = places.worktree(name)
  if (!(await headIn(folder))) return undefined
  const nested = await nestedWork(folder, { fs, gitAt, base: places.branch(ALL) })
  const ignored = await storedIgnored(team, name, folder, gitAt(folder), fs)
  return [...nested, ...ignored.map((line) => `Git ignores ${line}`)]
}

/** Says whether the member has any such work. */
export async function noteHidden(repo: Repo, name: string): Promise<boolean> {
  const folder = repo.places.worktree(name)
  const found = await hiddenWork(repo, name)
  if (!found) {
    const hasFiles = fs.existsSync(folder) && fs.readdirSync(folder).length > 0
    if (hasFiles) note(`${folder} is no longer a git worktree, so no diff shows the files in it.`)
    return hasFiles
  }
  if (found.length > 0) note([`${name} has work that can't land, in ${folder}:`, ...found].join('\n- '))
  return found.length > 0
}
