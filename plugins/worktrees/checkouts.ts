import { join } from 'node:path'
import type { Swarm } from '../../core/index.js'
import { mustPass } from '../../lib/must-pass.js'
import { undoCutOff } from './cut-off.js'
import { commitOf, gitIn, type Git } from './git.js'
import { clearLocks, locksIn } from './locks.js'
import { commonDirOf, dropHalfAdded, isMade, makeWorktree, unlockWorktree } from './making.js'
import { ALL, type Places } from '../../lib/worktree-places.js'
import { recordSetup } from './setup.js'
import { setupInputs } from './setup-inputs.js'
import { transferIn } from './transfer.js'
import { commitAll } from './tree.js'
import { takeOff } from './try-on.js'

/** Makes the team's worktrees, and mends what a removal or a crash did to them. */
export class Checkouts {
  readonly repo: Git
  readonly #swarm: Swarm
  readonly #places: Places
  readonly #setup: string | undefined
  #last: Promise<unknown> = Promise.resolve()

  constructor(swarm: Swarm, places: Places, setup: string | undefined) {
    this.#swarm = swarm
    this.#places = places
    this.#setup = setup
    // Otherwise `git status` would take the lock of the user's index.
    this.repo = gitIn(swarm, places.repo ?? swarm.paths.root, 'swarm', { GIT_OPTIONAL_LOCKS: '0' })
  }

  /** Git can't list worktrees while one is being added, so such jobs take turns. */
  inRepo<T>(job: () => Promise<T>): Promise<T> {
    return (this.#last = this.#last.then(job, job))
  }

  git(name: string): Git {
    return gitIn(this.#swarm, this.#places.worktree(name), name)
  }

  isMade(name: string): boolean {
    return isMade(this.#swarm.system.fs, this.#places.worktree(name))
  }

  /** Clears what a killed git left in the team's part of the repo. */
  async recover(): Promise<void> {
    const { folder, branch, base, taken, brought } = this.#places
    const common = await commonDirOf(this.repo)
    dropHalfAdded(this.#swarm.system.fs, common, folder)
    const folders = [`refs/heads/${branch('')}`, brought(''), 'refs/swarm/saved'].map((refs) => join(common, refs))
    const files = [base, taken, 'packed-refs'].map((file) => join(common, `${file}.lock`))
    await clearLocks(this.#swarm, [...locksIn(this.#swarm.system.fs, folders), ...files])
  }

  /** Leaves the worktree fit for use. If it had to be made again, says so in words for its member. */
  async ensure(name: string, tip: string): Promise<string | undefined> {
    const [path, branch] = [this.#places.worktree(name), this.#places.branch(name)]
    await unlockWorktree(this.#swarm, path)
    let wasRemoved = false
    const aside = await this.inRepo(() =>
      makeWorktree(this.#swarm, this.repo, path, async () => {
        if (name === ALL) return ['--detach', tip]
        const isNew = !(await commitOf(this.repo, `refs/heads/${branch}`))
        wasRemoved = !isNew
        if (isNew) await this.repo('update-ref', this.#places.brought(name), tip)
        return isNew ? ['--no-track', '-b', branch, tip] : [branch]
      }),
    )
    await undoCutOff(this.#swarm.system.fs, this.git(name))
    await takeOff(this.#swarm.system.fs, this.git(name))
    if (aside)
      return `The repo no longer knew the worktree of ${name}, so it was made again. Its old files, with any work that had not landed, are in ${aside}.`
    return wasRemoved
      ? `The worktree of ${name} was removed, and has been made again. Changes made before that may be missing: check them.`
      : undefined
  }

  /** Runs `setup` in a worktree where it has never passed. */
  async runSetup(name: string, as: string): Promise<void> {
    if (this.#setup && !this.#swarm.system.fs.existsSync(await this.#markOf(name)))
      await this.renewSetup(name, as, 'HEAD')
  }

  /** Runs `setup`, unless it last passed with what `commit` has for it to install from. */
  async renewSetup(name: string, as: string, commit: string): Promise<void> {
    const { fs } = this.#swarm.system
    const setup = this.#setup
    if (!setup) return
    const [mark, inputs] = [await this.#markOf(name), await setupInputs(this.git(name), commit, setup)]
    const isRepeat = fs.existsSync(mark)
    if (isRepeat && fs.readFileSync(mark, 'utf8') === inputs) return
    // A run that fails may undo the last one that passed.
    if (isRepeat) fs.writeFileSync(mark, '')
    const run = (): Promise<void> =>
      mustPass(this.#swarm, as, 'The `setup` of worktrees()', setup, { cwd: this.#places.projectIn(name) })
    // Or a file that both changed would count as made by `setup`, and never land.
    if (isRepeat && name !== ALL) await commitAll(this.git(name), 'Work in progress')
    const began = Date.now()
    await recordSetup(transferIn(this.#swarm, this.#places.worktree(name), name), run)
    fs.writeFileSync(mark, inputs)
    // By these, `swarm clean` tells the files that `setup` made.
    fs.appendFileSync(`${mark}-times`, `${began} ${Date.now()}\n`)
  }

  async makeSetupDue(name: string): Promise<void> {
    const [{ fs }, mark] = [this.#swarm.system, await this.#markOf(name)]
    if (fs.existsSync(mark)) fs.writeFileSync(mark, '')
  }

  /** Whether what `setup` installed for one commit serves for another. */
  async isSetUpAlike(a: string, b: string): Promise<boolean> {
    const setup = this.#setup
    return !setup || (await setupInputs(this.repo, a, setup)) === (await setupInputs(this.repo, b, setup))
  }

  async #markOf(name: string): Promise<string> {
    return join(await this.git(name)('rev-parse', '--absolute-git-dir'), 'swarm-setup')
  }
}
