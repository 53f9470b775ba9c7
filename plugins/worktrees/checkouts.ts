import { join } from 'node:path'
import type { Swarm } from '../../core/index.js'
import { mustPass } from '../tasks/index.js'
import { checkBranches } from './branches.js'
import { gitIn, type Git } from './git.js'
import { ALL, type Places } from './places.js'

/** Makes the team's branches and worktrees. */
export class Checkouts {
  readonly repo: Git
  readonly #swarm: Swarm
  readonly #places: Places
  readonly #setup: string | undefined
  #last: Promise<unknown> = Promise.resolve()
  #tip: string | undefined

  constructor(swarm: Swarm, places: Places, setup: string | undefined) {
    this.#swarm = swarm
    this.#places = places
    this.#setup = setup
    this.repo = gitIn(swarm, places.repo ?? swarm.paths.root, 'swarm')
  }

  #inRepo<T>(job: () => Promise<T>): Promise<T> {
    return (this.#last = this.#last.then(job, job))
  }

  git(name: string): Git {
    return gitIn(this.#swarm, this.#places.worktree(name), name)
  }

  /** `all` starts at the user's commit, and follows it for as long as it holds nothing unmerged. */
  tip(): Promise<string> {
    return this.#inRepo(async () => {
      const all = this.#places.branch(ALL)
      if (this.#tip) return this.#tip
      const old = await this.repo.attempt('rev-parse', '-q', '--verify', `refs/heads/${all}`)
      if (!old || (await this.repo.attempt('merge-base', '--is-ancestor', old, 'HEAD')) !== undefined)
        await this.#setAll('HEAD')
      if (await this.repo('status', '--porcelain'))
        this.#swarm.emit({
          type: 'notice',
          level: 'warning',
          text: 'Your checkout has uncommitted changes. They do not reach the worktrees.',
        })
      return (this.#tip = await this.repo('rev-parse', `refs/heads/${all}`))
    })
  }

  async moveTip(commit: string): Promise<void> {
    await this.#setAll(commit)
    this.#tip = commit
  }

  async #setAll(commit: string): Promise<void> {
    const all = this.#places.branch(ALL)
    try {
      await this.repo('branch', '-f', '--no-track', all, commit)
    } catch (error) {
      await checkBranches(this.repo, all)
      throw error
    }
  }

  async create(name: string): Promise<void> {
    const { fs } = this.#swarm.system
    const [path, branch, tip] = [this.#places.worktree(name), this.#places.branch(name), await this.tip()]
    const isThere = fs.existsSync(join(path, '.git'))
    const own = isThere ? await this.git(name)('rev-parse', '--absolute-git-dir') : undefined
    // The host's death kills git in mid-step. No member has had a turn since, so a lock is that git's.
    if (own)
      for (const lock of ['index.lock', 'HEAD.lock', 'ORIG_HEAD.lock']) fs.rmSync(join(own, lock), { force: true })
    // A worktree that was cut off while it was made has no index. Committing it would delete every file.
    if (own && !fs.existsSync(join(own, 'index'))) await this.git(name)('reset', '-q', '--hard')
    if (isThere) return
    await this.#inRepo(async () => {
      const exists = await this.repo.attempt('rev-parse', '-q', '--verify', `refs/heads/${branch}`)
      const start =
        name === ALL ? ['--detach', path, tip] : exists ? [path, branch] : ['--no-track', '-b', branch, path, tip]
      fs.mkdirSync(this.#places.folder, { recursive: true, mode: 0o700 })
      // Forced, for a worktree whose folder someone has deleted.
      await this.repo('worktree', 'add', '-q', '-f', '-f', ...start)
    })
  }

  async runSetup(name: string, as: string): Promise<void> {
    const { fs } = this.#swarm.system
    if (!this.#setup) return
    const mark = join(await this.git(name)('rev-parse', '--absolute-git-dir'), 'swarm-setup')
    if (fs.existsSync(mark)) return
    await mustPass(this.#swarm, as, 'The `setup` of worktrees()', this.#setup, { cwd: this.#places.projectIn(name) })
    fs.writeFileSync(mark, '')
  }
}
