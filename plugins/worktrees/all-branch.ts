import { checkBranches, save } from './branches.js'
import { commitOf, isAncestor, isOurs, type Git } from './git.js'
import { ALL, type Places } from '../../lib/worktree-places.js'
import { replay } from './replay.js'
import { landingsOf, listOf } from './taken.js'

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
    await this.#setBase(head)
    return (await this.move('', head)) ? head : this.tip()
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
    if (!isMerged && (await isAncestor(repo, base, head)) && (await isAncestor(repo, head, tip)))
      return this.#setBase(head)
    if (!isMerged && base === head) return this.#setBase(head)

    const sides = { base, tip, head }
    const { open, edited } = isMerged ? { open: [], edited: [] } : await landingsOf(repo, sides)
    const { commit, conflicts } = await replay(repo, sides, open)
    const aside = `${this.#name}.before-${tip.slice(0, 8)}`
    if (conflicts.length + edited.length > 0) await repo('update-ref', `refs/heads/${aside}`, tip)
    else if (!isMerged) await save(repo, tip)
    if (!(await this.move(tip, commit))) return this.follow(isNewJob)
    await this.#setBase(head)
    if (conflicts.length > 0)
      await this.#tell(
        `This landed work conflicts with the project's last commit, so it is no longer on ${this.#name}. It is set aside on the branch ${aside}:${listOf(conflicts)}`,
      )
    if (edited.length > 0)
      await this.#tell(
        `The project has an edited copy of this landed work, so it is not applied again. The original is on the branch ${aside}:${listOf(edited)}`,
      )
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
