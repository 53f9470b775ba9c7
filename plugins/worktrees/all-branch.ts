import { checkBranches, save } from './branches.js'
import { commitOf, isAncestor, isOurs, type Git } from './git.js'
import { ALL, type Places } from '../../lib/worktree-places.js'
import { warningsOf } from './news.js'
import { rebuild } from './rebuild.js'
import { leftBehind, push } from './takings.js'

/** The branch `all`, and the user's commit that it is built on. The user may move either at any time, so git is always asked. */
export class AllBranch {
  readonly #repo: Git
  readonly #places: Places
  readonly #tell: (text: string) => Promise<void>
  readonly #name: string
  readonly #ref: string

  constructor(repo: Git, places: Places, tell: (text: string) => Promise<void>) {
    this.#repo = repo
    this.#places = places
    this.#tell = tell
    this.#name = places.branch(ALL)
    this.#ref = `refs/heads/${this.#name}`
  }

  find(): Promise<string | undefined> {
    return commitOf(this.#repo, this.#ref)
  }

  /** Makes the branch at the user's commit, if there is none. */
  async tip(): Promise<string> {
    const found = await this.find()
    if (found) return found
    const head = await this.#repo('rev-parse', 'HEAD')
    const lost = await this.#lastKnown(head)
    await this.#setBase(head)
    if (!(await this.move('', head))) return this.tip()
    if (lost) {
      await save(this.#repo, lost)
      await this.#tell(
        `${this.#name} was deleted, so it starts again from the project's last commit. To get its old landings back on a branch: git branch NAME ${lost.slice(0, 12)}`,
      )
    }
    return head
  }

  /** The last commit of a deleted branch that a member got or made, unless `head` has it. */
  async #lastKnown(head: string): Promise<string | undefined> {
    const repo = this.#repo
    const base = await commitOf(repo, this.#places.base)
    if (!base) return undefined
    const known = await repo('for-each-ref', '--format=%(objectname)', `--contains=${base}`, this.#places.brought(''))
    if (!known) return undefined
    return (
      (await repo('rev-list', '-1', '--topo-order', ...known.split('\n'), `^${base}`, `^${head}`, '--')) || undefined
    )
  }

  /** Gives `false`, and moves nothing, if the branch is no longer at `from`. */
  async move(from: string, to: string): Promise<boolean> {
    await checkBranches(this.#repo, this.#name)
    try {
      await this.#repo('update-ref', '--create-reflog', '-m', 'swarm', this.#ref, to, from)
      return true
    } catch (error) {
      if (((await this.find()) ?? '') === from) throw error
      return false
    }
  }

  /** Where the branch has been lately. */
  async formerTips(): Promise<string[]> {
    return (await this.#repo.attempt('rev-list', '-g', '-n200', this.#ref, '--'))?.match(/\w+/g) ?? []
  }

  /** Rebuilds the branch on the user's last commit. A job that only goes on keeps its base, unless the user has merged all of it. */
  async follow(isNewJob: boolean): Promise<void> {
    const [repo, tip] = [this.#repo, await this.tip()]
    const head = await repo('rev-parse', 'HEAD')
    const isMerged = await isAncestor(repo, tip, head)
    if (!isMerged && !isNewJob) return
    const base = await this.base(tip, head)
    if (base === head && (!isMerged || tip === head)) return this.#setBase(head)

    const { takings: left, top, rest } = await leftBehind(repo, this.#places.taken, { tip, head })
    const { commit, taken: landings, ...news } = await rebuild(repo, { base, tip, head }, left)
    const taking = { base: left[0]?.base ?? base, head, landings }
    const next = landings.length > 0 ? await push(repo, rest, taking, top ? [tip, top] : [tip]) : rest
    const aside = `${this.#name}.before-${tip.slice(0, 8)}`
    if (news.conflicts.length + news.strays.length + news.edited.length > 0)
      await repo('update-ref', `refs/heads/${aside}`, tip)
    else if (!isMerged && commit !== tip) await save(repo, tip)

    // In this order, a crash between two steps leaves each landing on `all`, in the notes, or in both.
    if (left.length === 0 && next !== top) await this.#setTaken(next)
    if (commit !== tip && !(await this.move(tip, commit))) return this.follow(isNewJob)
    if (left.length > 0) await this.#setTaken(next)
    await this.#setBase(head)
    for (const text of warningsOf(news, this.#name, aside)) await this.#tell(text)
  }

  async #setTaken(commit: string | undefined): Promise<void> {
    await this.#repo('update-ref', ...(commit ? [this.#places.taken, commit] : ['-d', this.#places.taken]))
  }

  /** The user's commit that the branch is built on. */
  async base(tip: string, head: string): Promise<string> {
    return (await commitOf(this.#repo, this.#places.base)) ?? this.#guessBase(tip, head)
  }

  async #setBase(commit: string): Promise<void> {
    await this.#repo('update-ref', '--create-reflog', this.#places.base, commit)
  }

  /** For a branch with no recorded base: its reflog has one, and failing that, it is what the first landing was made on. */
  async #guessBase(tip: string, head: string): Promise<string> {
    const moves = await this.#repo('log', '-g', '--format=%H %gs', this.#ref, '--')
    const start = /^(\w+) branch: (?:Created from|Reset to) HEAD$/m.exec(moves)?.[1]
    if (start) return start
    const commits = await this.#repo('log', '--first-parent', '--format=%ce %P', tip, `^${head}`, '--')
    const lines = commits.split('\n').map((line) => line.split(' '))
    return lines.findLast(([email]) => isOurs(email))?.[1] ?? tip
  }
}
