import { join } from 'node:path'
import type { FileSystem } from '../../core/index.js'
import { entriesOf, newRepos, type Run } from './staging.js'

// A commit holds only a link to a repository inside it. Work in such a repository can't land.

interface Search {
  fs: FileSystem
  gitAt(folder: string): Run
  /** A commit whose links are sound. */
  base: string
  /** Only files travel from a replica, so not even a link can change in it. */
  isReplica?: boolean
}

/** Says, a line for each path, what work is in nested repositories and what to do about it. */
export async function nestedWork(folder: string, search: Search, prefix = ''): Promise<string[]> {
  const { fs, gitAt, base, isReplica } = search
  const git = gitAt(folder)

  async function inspect(path: string, linked: string): Promise<string[]> {
    const [inside, name] = [join(folder, path), prefix + path]
    if (!fs.existsSync(inside) || !fs.statSync(inside).isDirectory()) return []
    const landed = await linkIn(git, base, path)
    const start = await linkIn(git, await git('merge-base', base, 'HEAD'), path)
    if (!landed && !start && !(await isDeclared(git, path)))
      return [`${ownRepo(name)} Then run \`git rm --cached -f ${name}\`.`]
    const own = fs.existsSync(join(inside, '.git')) ? gitAt(inside) : undefined
    if (!own && fs.readdirSync(inside).length > 0)
      return [`${name} is a submodule that is not checked out. Move the files in it to a folder outside it.`]
    if (await own?.('status', '--porcelain', '-unormal', '--ignore-submodules=none'))
      return [`${name} is a submodule with changes. Copy them to a folder outside it, and undo them in it.`]
    const commit = own ? await own('rev-parse', 'HEAD') : linked
    if (commit !== landed && commit !== start && (!own || isReplica || !(await isUpdate(own, start))))
      return [
        `${name} is a submodule at the commit ${commit}, to which the team's branch can't move it. Copy any work of yours to a folder outside it, then fetch and check out ${landed ?? start ?? 'a commit of its remote'} in it.`,
      ]
    return own ? nestedWork(inside, { ...search, base: 'HEAD' }, `${name}/`) : []
  }

  const [untracked, index] = await Promise.all([newRepos(git), git('ls-files', '-z', '--stage')])
  const found = untracked.map((path) => ownRepo(prefix + path))
  for (const [, linked = '', path = ''] of `\0${index}`.matchAll(/\x00160000 (\w+) [02]\t([^\0]*)/g))
    found.push(...(await inspect(path, linked)))
  return found
}

const ownRepo = (path: string): string =>
  `${path} is a git repository of its own. Its files land once ${path}/.git is moved out of the worktree, which needs a person's approval.`

const linkIn = async (git: Run, commit: string, path: string): Promise<string | undefined> =>
  /^160000 commit (\w+)/.exec(await git('ls-tree', commit, '--', `:(literal)${path}`))?.[1]

async function isDeclared(git: Run, path: string): Promise<boolean> {
  const entries = entriesOf(await git('config', '-z', '-f', '.gitmodules', '--list').catch(() => ''))
  return entries.some((entry) => entry.endsWith(`.path\n${path}`))
}

/** Whether others can fetch a submodule's commit, and it follows `start`. Merges leave submodules behind, and that must not land as a step back. */
async function isUpdate(own: Run, start = 'HEAD'): Promise<boolean> {
  if ((await own('rev-list', '-n1', 'HEAD', '--not', '--remotes')) !== '') return false
  return (await own('rev-list', '-n1', `HEAD..${start}`).catch(() => undefined)) === ''
}
