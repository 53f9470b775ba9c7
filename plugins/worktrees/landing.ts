import { join, relative } from 'node:path'
import { LEAD, SwarmError, type MemberSpec, type Swarm } from '../../core/index.js'
import { mustPass } from '../tasks/index.js'
import { gitIn, type Git } from './git.js'
import { ALL, type Places } from './places.js'
import { Replicas } from './replicas.js'
import { bringIn, commitAll, hasWorkBeyond } from './tree.js'

/** The team's branches and worktrees, in the host. Jobs for one worktree run in order, and so do landings. */
export class Landing {
  readonly #swarm: Swarm
  readonly #places: Places
  readonly #setup: string | undefined
  readonly #repo: Git
  readonly #queues = new Map<string, Promise<unknown>>()
  /** The commit of `all` that each ready worktree has. */
  readonly #has = new Map<string, string>()
  readonly #replicas: Replicas
  #tip: string | undefined

  constructor(swarm: Swarm, places: Places, setup: string | undefined) {
    this.#swarm = swarm
    this.#places = places
    this.#setup = setup
    this.#replicas = new Replicas(swarm, places, setup)
    this.#repo = gitIn(swarm, places.repo ?? swarm.paths.root, 'swarm')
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

  #git(name: string): Git {
    return gitIn(this.#swarm, this.#places.worktree(name), name)
  }

  /** `all` starts at the user's commit, and follows it for as long as it holds nothing unmerged. */
  #openAll(): Promise<string> {
    return this.#inOrder('(repo)', async () => {
      const all = this.#places.branch(ALL)
      if (this.#tip) return this.#tip
      const old = await this.#repo.attempt('rev-parse', '-q', '--verify', `refs/heads/${all}`)
      if (!old || (await this.#repo.attempt('merge-base', '--is-ancestor', old, 'HEAD')) !== undefined)
        await this.#repo('branch', '-f', '--no-track', all, 'HEAD')
      if (await this.#repo('status', '--porcelain'))
        this.#swarm.emit({
          type: 'notice',
          level: 'warning',
          text: 'Your checkout has uncommitted changes. They do not reach the worktrees.',
        })
      return (this.#tip = await this.#repo('rev-parse', `refs/heads/${all}`))
    })
  }

  async #create(name: string): Promise<void> {
    const { fs } = this.#swarm.system
    const [path, branch, tip] = [this.#places.worktree(name), this.#places.branch(name), await this.#openAll()]
    const isThere = fs.existsSync(join(path, '.git'))
    const own = isThere ? await this.#git(name)('rev-parse', '--absolute-git-dir') : undefined
    // The host's death kills git in mid-step. No member has had a turn since, so a lock is that git's.
    if (own)
      for (const lock of ['index.lock', 'HEAD.lock', 'ORIG_HEAD.lock']) fs.rmSync(join(own, lock), { force: true })
    // A worktree that was cut off while it was made has no index. Committing it would delete every file.
    if (own && !fs.existsSync(join(own, 'index'))) await this.#git(name)('reset', '-q', '--hard')
    if (isThere) return
    await this.#inOrder('(repo)', async () => {
      const exists = await this.#repo.attempt('rev-parse', '-q', '--verify', `refs/heads/${branch}`)
      const start =
        name === ALL ? ['--detach', path, tip] : exists ? [path, branch] : ['--no-track', '-b', branch, path, tip]
      fs.mkdirSync(this.#places.folder, { recursive: true, mode: 0o700 })
      // Forced, for a worktree whose folder someone has deleted.
      await this.#repo('worktree', 'add', '-q', '-f', '-f', ...start)
    })
  }

  async #runSetup(name: string, as: string): Promise<void> {
    const { fs } = this.#swarm.system
    if (!this.#setup) return
    const mark = join(await this.#git(name)('rev-parse', '--absolute-git-dir'), 'swarm-setup')
    if (fs.existsSync(mark)) return
    await mustPass(this.#swarm, as, 'The `setup` of worktrees()', this.#setup, { cwd: this.projectIn(name) })
    fs.writeFileSync(mark, '')
  }

  /** The project root's place in a worktree. */
  projectIn(name: string): string {
    return join(this.#places.worktree(name), relative(this.#places.repo ?? '', this.#swarm.paths.root))
  }

  async #prepare(name: string): Promise<void> {
    if (this.#has.has(name)) return
    await this.#create(name)
    if (name !== ALL && !this.#replicas.isRemote(name)) await this.#runSetup(name, name)
    this.#has.set(name, '')
  }

  /** Makes the member's worktree if need be, and brings `all` in. Throws a CONFLICT that the member should resolve. */
  update({ name, cwd, node }: MemberSpec): Promise<void> {
    return this.#inOrder(name, async () => {
      await this.#prepare(name)
      const tip = await this.#openAll()
      if ((await this.#replicas.pull(name)) && this.#has.get(name) === tip) return
      await this.#replicas.change(name, () => bringIn(this.#git(name), tip, 'Work in progress'))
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
    const git = this.#git(name)
    return this.#inOrder(name, async () => {
      await this.#prepare(name)
      await this.#replicas.pull(name)
      if (onlyIfChanged && !(await hasWorkBeyond(git, await this.#openAll()))) return false
      return this.#inOrder(ALL, async () => {
        const tip = await this.#openAll()
        // The wait for other landings may have been long.
        await this.#replicas.pull(name)
        await this.#replicas.change(name, () => bringIn(git, tip, message))
        const head = await git('rev-parse', 'HEAD')
        await verify()
        if ((await git.attempt('diff', '--quiet', tip, head)) !== undefined) return false
        // A merge commit of its own, so that every first parent on `all` is a tree that was verified.
        const landed = await git('commit-tree', `${head}^{tree}`, '-p', tip, '-p', head, '-m', message)
        await this.#repo('branch', '-f', this.#places.branch(ALL), landed)
        this.#tip = landed
        await this.#refreshView().catch(() => {})
        return true
      })
    })
  }

  /** The checkout of `all` is a view. What a command changed in it is kept under a ref, and then replaced. */
  async #refreshView(): Promise<void> {
    await this.#prepare(ALL)
    const git = this.#git(ALL)
    const changes = await git('stash', 'create')
    if (changes) await git('update-ref', `refs/swarm/saved/${changes.slice(0, 12)}`, changes)
    await git('checkout', '-q', '--force', '--detach', await this.#openAll())
  }

  /** Where the landed result is, set up and current. Absent if no worktree is in use. */
  async view(): Promise<string | undefined> {
    if (!(await this.hasUnmerged())) return undefined
    await this.#inOrder(ALL, () => this.#refreshView())
    await this.#runSetup(ALL, LEAD)
    return this.projectIn(ALL)
  }

  async hasUnmerged(): Promise<boolean> {
    if (!this.#swarm.system.fs.existsSync(this.#places.folder)) return false
    return Number(await this.#repo.attempt('rev-list', '--count', `HEAD..refs/heads/${this.#places.branch(ALL)}`)) > 0
  }

  /** Commits what a member has not landed, and names its branch. With `aside`, that is another branch, and the worktree starts anew. */
  keep(name: string, aside?: string): Promise<string | undefined> {
    const git = this.#git(name)
    return this.#inOrder(name, async () => {
      if (!this.#swarm.system.fs.existsSync(join(this.#places.worktree(name), '.git'))) return undefined
      const tip = await this.#openAll()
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
