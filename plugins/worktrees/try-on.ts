import { basename, join } from 'node:path'
import type { FileSystem } from '../../core/index.js'
import { save } from './branches.js'
import type { Git } from './git.js'
import { gitDirOf } from './making.js'
import { madeBySetup } from './staging.js'
import { commitAll, incomingPaths, isMerging } from './tree.js'

// Work that may yet fail is in another's worktree only for a check: on a detached HEAD, and with a mark on disk.

const MARK = 'swarm-trying'

/** Merges a commit into a committed worktree until `takeOff`. Gives the merge, or changes nothing if it can't be made. */
export async function tryOn(fs: FileSystem, git: Git, commit: string): Promise<string | undefined> {
  const [gitDir, branch] = [gitDirOf(fs, git.folder), await git.attempt('branch', '--show-current')]
  if (!gitDir || !branch || !(await comesOffClean(git, commit))) return undefined
  fs.writeFileSync(join(gitDir, MARK), branch)
  try {
    await git('update-ref', '--no-deref', '-m', 'swarm', 'HEAD', 'HEAD')
    await git('merge', '-q', '--no-edit', '-m', 'Bring in landed work', commit)
    return await git('rev-parse', 'HEAD')
  } catch {
    if (await isMerging(git)) await git.attempt('merge', '--abort')
    return void (await takeOff(fs, git))
  }
}

/** Only what git tracks comes off again. Work that changes what is ignored, or what `setup` made, would leave or take files. */
async function comesOffClean(git: Git, commit: string): Promise<boolean> {
  const made = await madeBySetup(git)
  const incoming = await incomingPaths(git, commit)
  return !incoming.some((path) => basename(path) === '.gitignore' || made.has(path))
}

/** Puts the worktree back on its own branch. What changed in it meanwhile may come of the other work, so it goes to a ref. */
export async function takeOff(fs: FileSystem, git: Git): Promise<void> {
  const gitDir = gitDirOf(fs, git.folder)
  const mark = gitDir && join(gitDir, MARK)
  if (!mark || !fs.existsSync(mark)) return
  if (!(await git('branch', '--show-current'))) {
    if (await commitAll(git, 'Changed during a check', true)) await save(git, await git('rev-parse', 'HEAD'))
    await git('checkout', '-q', fs.readFileSync(mark, 'utf8'), '--')
  }
  fs.rmSync(mark)
}
