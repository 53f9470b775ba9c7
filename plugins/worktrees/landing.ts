import { join } from 'node:path'
import { LEAD, SwarmError, type MemberSpec, type Swarm } from '../../core/index.js'
import { Checkouts } from './checkouts.js'
import { gitIn, type Git } from './git.js'
import { nestedWork } from './nested.js'
import { ALL, type Places } from './places.js'
import { Replicas } from './replicas.js'
import { bringIn, commitAll, hasWorkBeyond } from './tree.js'

/** Moves work between the members' worktrees and `all`, in the host. Jobs for one worktree run in order, and so do landings. */
export class Landing {
  readonly #swarm: Swarm
  readonly #places: Places
  readonly #checkouts: Checkouts
  readonly #queues = new Map<string, Promise<unknown>>()
  /** The commit of `all` that each ready worktree has. */
  readonly #has = new Map<string, string>()
  readonly #replicas: Replicas

  constructor(swarm: Swarm, places: Places, setup: string | undefined) {
    this.#swarm = swarm
    this.#places = places
    this.#checkouts = new Checkouts(swarm, places, setup)
    this.#replicas = new Replicas(swarm, places, setup)
  }

  #inOrder<T>(queue: string, job: () => Promise<T>): Promise<T> {
    const result = (this.#queues.get(queue) ?? Promise.resolve()).then(job, job)
    this.#queues.set(queue, result)
    return result
  }

  /** Resolves when no job is under way. */
  async settled(): Promise<void> {
    await Promise.allSettled(this.#queues.values())
  }

  async #prepare(name: string): Promise<void> {
    if (this.#has.has(name)) return
    await this.#checkouts.create(name)
    if (name !== ALL && !this.#replicas.isRemote(name)) await this.#checkouts.runSetup(name, name)
    this.#has.set(name, '')
  }

  /** Makes the member's worktree if need be, and brings `all` in. Throws a CONFLICT that the member should resolve. */
  update({ name, cwd, node }: MemberSpec): Promise<void> {
    return this.#inOrder(name, async () => {
      await this.#prepare(name)
      const tip = await this.#checkouts.tip()
      if ((await this.#replicas.pull(name)) && this.#has.get(name) === tip) return
      await this.#replicas.change(name, () => bringIn(this.#checkouts.git(name), tip, 'Work in progress'))
      if (!node) this.#swarm.system.fs.mkdirSync(cwd, { recursive: true })
      this.#has.set(name, tip)
    })
  }

  /** Brings a remote member's files home, so that the loss of its node takes none of them. */
  save(name: string): Promise<unknown> {
    return this.#inOrder(name, () => this.#replicas.pull(name))
  }

  /** Merges `all` into the member's worktree, verifies it there, and only then moves `all`. Says whether anything landed. */
  land(name: string, message: string, verify: () => Promise<void>, onlyIfChanged = false): Promise<boolean> {
    const git = this.#checkouts.git(name)
    return this.#inOrder(name, async () => {
      await this.#prepare(name)
      await this.#replicas.pull(name)
      await this.#refuseNestedWork(name)
      if (onlyIfChanged && !(await hasWorkBeyond(git, await this.#checkouts.tip()))) return false
      return this.#inOrder(ALL, async () => {
        const tip = await this.#checkouts.tip()
        // The wait for other landings may have been long.
        await this.#replicas.pull(name)
        await this.#replicas.change(name, () => bringIn(git, tip, message))
        const head = await git('rev-parse', 'HEAD')
        await verify()
        if ((await git.attempt('diff', '--quiet', tip, head)) !== undefined) return false
        // A merge commit of its own, so that every first parent on `all` is a tree that was verified.
        const landed = await git('commit-tree', `${head}^{tree}`, '-p', tip, '-p', head, '-m', message)
        await this.#checkouts.moveTip(landed)
        await this.#refreshView().catch(() => {})
        return true
      })
    })
  }

  async #refuseNestedWork(name: string): Promise<void> {
    const gitAt = (folder: string): Git => gitIn(this.#swarm, folder, name)
    const search = { fs: this.#swarm.system.fs, gitAt, base: await this.#checkouts.tip() }
    const found = this.#replicas.isRemote(name)
      ? this.#replicas.nestedWork(name)
      : await nestedWork(this.#places.worktree(name), search)
    if (found.length > 0)
      throw new SwarmError(
        'NESTED_REPO',
        `Work inside a submodule or another nested repository can't land:\n${found.map((line) => `- ${line}\n`).join('')}If the work must stay where it is, leave it and tell the lead.`,
      )
  }

  /** The checkout of `all` is a view. What a command changed in it is kept under a ref, and then replaced. */
  async #refreshView(): Promise<void> {
    await this.#prepare(ALL)
    const git = this.#checkouts.git(ALL)
    const changes = await git('stash', 'create')
    if (changes) await git('update-ref', `refs/swarm/saved/${changes.slice(0, 12)}`, changes)
    await git('checkout', '-q', '--force', '--detach', await this.#checkouts.tip())
  }

  /** Where the landed result is, set up and current. Absent if no worktree is in use. */
  async view(): Promise<string | undefined> {
    if (!(await this.hasUnmerged())) return undefined
    await this.#inOrder(ALL, () => this.#refreshView())
    await this.#checkouts.runSetup(ALL, LEAD)
    return this.#places.projectIn(ALL)
  }

  async hasUnmerged(): Promise<boolean> {
    if (!this.#swarm.system.fs.existsSync(this.#places.folder)) return false
    const unmerged = `HEAD..refs/heads/${this.#places.branch(ALL)}`
    return Number(await this.#checkouts.repo.attempt('rev-list', '--count', unmerged)) > 0
  }

  /** Runs git in a member's worktree on the host. */
  git(name: string): Git {
    return this.#checkouts.git(name)
  }

  /** Whether a member has work that `all` lacks, in its worktree or, if that is gone, on its branch. */
  hasUnlanded(name: string): Promise<boolean> {
    return this.#inOrder(name, async () => {
      const [all, own] = [ALL, name].map((each) => `refs/heads/${this.#places.branch(each)}`)
      if (!this.#swarm.system.fs.existsSync(join(this.#places.worktree(name), '.git')))
        return Boolean(await this.#checkouts.repo.attempt('diff', '--name-only', `${all}...${own}`, '--'))
      // A member that has stopped can't be reached. What it last sent is here.
      await this.#replicas.pull(name).catch(() => {})
      return hasWorkBeyond(this.git(name), await this.#checkouts.tip())
    })
  }

  /** Commits what a member has not landed, and names its branch. With `aside`, that is another branch, and the worktree starts anew. */
  keep(name: string, aside?: string): Promise<string | undefined> {
    const git = this.#checkouts.git(name)
    return this.#inOrder(name, async () => {
      if (!this.#swarm.system.fs.existsSync(join(this.#places.worktree(name), '.git'))) return undefined
      const tip = await this.#checkouts.tip()
      // A member that has stopped can't be reached. What it last sent is here.
      await this.#replicas.pull(name).catch(() => {})
      if (!(await hasWorkBeyond(git, tip))) return undefined
      // A merge with open conflicts stays open, or its markers could land later as if they were resolved.
      await commitAll(git, 'Partial work', aside !== undefined).catch((error: unknown) => {
        if (!(error instanceof SwarmError && error.code === 'CONFLICT')) throw error
      })
      if (aside === undefined) return this.#places.branch(name)
      const branch = `${this.#places.branch(name)}.${aside}-${await git('rev-parse', '--short', 'HEAD')}`
      await git('branch', '-f', branch, 'HEAD')
      await this.#replicas.change(name, () => git('reset', '-q', '--hard', tip), true)
      return branch
    })
  }
}
