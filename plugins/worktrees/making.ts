import { basename, dirname, join, resolve } from 'node:path'
import type { FileSystem, Swarm } from '../../core/index.js'
import { gitIn, type Git } from './git.js'
import { clearLocks, locksIn } from './locks.js'

// Makes one worktree, in steps that can each be cut off and done again.

const textOf = (fs: FileSystem, path: string): string =>
  fs.statSync(path, { throwIfNoEntry: false })?.isFile() ? fs.readFileSync(path, 'utf8').trim() : ''

/** A worktree's git directory, if the two still name each other. After a fresh clone, it may be gone or another's. */
export function gitDirOf(fs: FileSystem, folder: string): string | undefined {
  const named = /^gitdir: (.*)/.exec(textOf(fs, join(folder, '.git')))?.[1]
  const gitDir = named && resolve(folder, named)
  const back = gitDir && resolve(gitDir, textOf(fs, join(gitDir, 'gitdir')))
  return back && fs.existsSync(back) && fs.realpathSync(back) === fs.realpathSync(join(folder, '.git'))
    ? gitDir
    : undefined
}

/** Whether the files were all checked out. Committing a worktree with no index would delete every file. */
export function isMade(fs: FileSystem, folder: string): boolean {
  const gitDir = gitDirOf(fs, folder)
  return gitDir !== undefined && fs.existsSync(join(gitDir, 'index'))
}

export async function unlockWorktree(swarm: Swarm, folder: string): Promise<void> {
  const gitDir = gitDirOf(swarm.system.fs, folder)
  if (gitDir) await clearLocks(swarm, locksIn(swarm.system.fs, [gitDir, join(gitDir, 'refs/worktree')]))
}

export const commonDirOf = async (repo: Git): Promise<string> =>
  resolve(repo.folder, await repo('rev-parse', '--git-common-dir'))

/** Git locks a worktree while it adds it. One that was cut off then can break every command that lists worktrees. */
export function dropHalfAdded(fs: FileSystem, common: string, folder: string): void {
  const list = join(common, 'worktrees')
  if (!fs.existsSync(list) || !fs.existsSync(folder)) return
  for (const gitDir of fs.readdirSync(list).map((id) => join(list, id))) {
    const path = dirname(resolve(gitDir, textOf(fs, join(gitDir, 'gitdir'))))
    const lock = join(gitDir, 'locked')
    if (dirname(path) !== fs.realpathSync(folder) || !fs.existsSync(lock)) continue
    if (!fs.existsSync(join(gitDir, 'index')))
      for (const each of [path, gitDir]) fs.rmSync(each, { recursive: true, force: true })
    else if (textOf(fs, lock) === 'initializing') fs.rmSync(lock)
  }
}

/**
 * Makes the worktree unless it is there. Files written to its folder after it was removed are put back in it.
 * A checkout that the repo does not know is moved away, and its new place is returned.
 */
export async function makeWorktree(
  swarm: Swarm,
  repo: Git,
  folder: string,
  start: () => Promise<string[]>,
): Promise<string | undefined> {
  const { fs } = swarm.system
  const held = join(`${dirname(folder)}.aside`, basename(folder))
  async function moveFiles(from: string, to: string): Promise<void> {
    fs.mkdirSync(dirname(to), { recursive: true, mode: 0o700 })
    if (!fs.existsSync(to)) return fs.renameSync(from, to)
    await fs.promises.cp(from, to, { recursive: true, verbatimSymlinks: true })
    fs.rmSync(from, { recursive: true })
  }
  let aside: string | undefined
  if (!gitDirOf(fs, folder)) {
    if (fs.existsSync(join(folder, '.git'))) aside = `${held}.${Date.now()}`
    if (fs.existsSync(folder)) await moveFiles(folder, aside ?? held)
    fs.mkdirSync(dirname(folder), { recursive: true, mode: 0o700 })
    // Forced, since git may still list a worktree whose folder someone has deleted.
    await repo('worktree', 'add', '-q', '-f', '-f', '--no-checkout', folder, ...(await start()))
  }
  if (!isMade(fs, folder)) {
    const git = gitIn(swarm, folder, 'swarm')
    // git-crypt looks for its keys in the worktree's own git directory.
    const [keys, link] = [await repo('rev-parse', '--absolute-git-dir'), await git('rev-parse', '--absolute-git-dir')]
    if (fs.existsSync(join(keys, 'git-crypt')) && !fs.existsSync(join(link, 'git-crypt')))
      fs.symlinkSync(join(keys, 'git-crypt'), join(link, 'git-crypt'))
    await git('reset', '-q', '--hard')
  }
  if (fs.existsSync(held)) await moveFiles(held, folder)
  return aside
}
