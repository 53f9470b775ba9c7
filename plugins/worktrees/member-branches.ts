import type { FileSystem } from '../../core/index.js'
import type { AllBranch } from './all-branch.js'
import { save } from './branches.js'
import { whole } from './cut-off.js'
import { commitOf, isAncestor, type Git } from './git.js'
import type { Places } from '../../lib/worktree-places.js'
import { applied, treeOf } from './applied.js'
import type { Side } from './markers.js'
import { bringIn, commitAll } from './tree.js'
import { isBuiltOnUndone } from './undo/built-on.js'

/** Tells a member's own work from what it got from `all`, so that nothing which has left `all` comes back through it. */
export class MemberBranches {
  readonly #fs: FileSystem
  readonly #all: AllBranch
  readonly #places: Places

  constructor(fs: FileSystem, all: AllBranch, places: Places) {
    this.#fs = fs
    this.#all = all
    this.#places = places
  }

  /** The last commit of the member's that is or ever was on `all`. Its own work comes after. */
  async fork(git: Git, name: string, tip: string, head = 'HEAD'): Promise<string> {
    const brought = await commitOf(git, this.#places.brought(name))
    const tips = new Set([tip, brought ?? tip, ...(await this.#all.formerTips())])
    return git('merge-base', head, ...tips)
  }

  async hasOwnCommits(git: Git, name: string, tip: string, head = 'HEAD'): Promise<boolean> {
    return (await treeOf(git, await this.fork(git, name, tip, head))) !== (await treeOf(git, head))
  }

  /** Notes a commit of `all` that the member has. The reflog of `all` would do, but it goes when the user deletes the branch. */
  async record(git: Git, name: string, commit: string): Promise<void> {
    await git('update-ref', this.#places.brought(name), commit)
  }

  /** Commits the member's changes, and brings `all` in. Gives the branch of its work, if that had to be set aside. */
  async catchUp(git: Git, own: Side, tip: string, message: string): Promise<string | undefined> {
    const name = own.member
    await commitAll(git, message)
    const fork = await this.fork(git, name, tip)
    if (fork === tip) return void (await this.record(git, name, tip))
    if (!(await isAncestor(git, fork, tip))) return this.#transplant(git, name, fork, tip, message)
    if (await isBuiltOnUndone(git, fork, tip)) return this.setAside(git, name, 'undone', tip)
    await this.record(git, name, tip)
    return void (await bringIn(this.#fs, git, tip, own))
  }

  async #transplant(git: Git, name: string, fork: string, tip: string, message: string): Promise<string | undefined> {
    const head = await git('rev-parse', 'HEAD')
    const hasWork = (await treeOf(git, fork)) !== (await treeOf(git, head))
    const tree = hasWork ? await applied(git, fork, head, tip) : await treeOf(git, tip)
    if (!tree) return this.setAside(git, name, 'before', tip)
    if (head !== fork) await save(git, head)
    const isEmpty = tree === (await treeOf(git, tip))
    await this.#restart(git, name, isEmpty ? tip : await git('commit-tree', tree, '-p', tip, '-m', message), tip)
    return undefined
  }

  /** Gives the member's commits a branch of their own, and starts it anew from `all`. */
  async setAside(git: Git, name: string, label: string, tip: string): Promise<string> {
    const branch = `${this.#places.branch(name)}.${label}-${await git('rev-parse', '--short', 'HEAD')}`
    await git('update-ref', `refs/heads/${branch}`, 'HEAD')
    await this.#restart(git, name, tip, tip)
    return branch
  }

  async #restart(git: Git, name: string, commit: string, tip: string): Promise<void> {
    // By name, since a reset would move whatever branch someone has checked out here.
    await whole(this.#fs, git, () => git('checkout', '-q', '-f', '--no-track', '-B', this.#places.branch(name), commit))
    await this.record(git, name, tip)
  }
}
