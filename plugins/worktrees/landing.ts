import { LEAD, messageOf, SwarmError, type MemberSpec, type Swarm } from '../../core/index.js'
import { AllBranch } from './base.js'
import { save } from './branches.js'
import { Checkouts } from './checkouts.js'
import { commitOf, gitIn, isAncestor, type Git } from './git.js'
import { MemberBranches } from './member-branches.js'
import { nestedWork } from './nested.js'
import { ALL, type Places } from './places.js'
import { Replicas } from './replicas.js'
import { transferIn } from './transfer.js'
import { commitAll, isDirty, isMerging } from './tree.js'

const unlessConflict = (error: unknown): undefined => {
  if (!(error instanceof SwarmError && error.code === 'CONFLICT')) throw error
}

/** Moves work between the members' worktrees and `all`, in the host. Jobs for one worktree run in order, and so do landings. */
export class Landing {
  readonly #swarm: Swarm
  readonly #places: Places
  readonly #checkouts: Checkouts
  readonly #all: AllBranch
  readonly #branches: MemberBranches
  readonly #replicas: Replicas
  readonly #queues = new Map<string, Promise<unknown>>()
  /** The start of a job, put off until a worktree is needed. */
  #due: (() => Promise<void>) | undefined

  constructor(swarm: Swarm, places: Places, setup: string | undefined) {
    this.#swarm = swarm
    this.#places = places
    this.#checkouts = new Checkouts(swarm, places, setup)
    this.#all = new AllBranch(this.#checkouts.repo, places, (text) => this.#tell(text, LEAD))
    this.#branches = new MemberBranches(this.#all, places)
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

  /** Warns the user, and those of the members that still read mail. */
  async #tell(text: string, ...names: string[]): Promise<void> {
    this.#swarm.emit({ type: 'notice', level: 'warning', text })
    await Promise.allSettled([...new Set(names)].map((to) => this.#swarm.send({ to, text, delivery: 'silent' })))
  }

  #tip(): Promise<string> {
    return this.#checkouts.inRepo(async () => {
      await this.#due?.()
      this.#due = undefined
      return this.#all.tip()
    })
  }

  /** Moves `all`, and the members' unlanded work, to the user's last commit. */
  async beginJob(isNew: boolean): Promise<void> {
    const { fs } = this.#swarm.system
    const { repo, folder } = this.#places
    const warn = (error: unknown): Promise<void> =>
      this.#tell(`The team's work could not be moved to your last commit. ${messageOf(error)}`)
    this.#due = async () => {
      await this.#checkouts.recover()
      await this.#all.follow(isNew).catch(warn)
      if (await this.#checkouts.repo('status', '--porcelain'))
        await this.#tell('Your checkout has uncommitted changes. They do not reach the worktrees.')
    }
    if (!repo || !fs.existsSync(folder)) return
    // Idle members move too, or `swarm diff` would show the old base as their work.
    await this.#tip().catch(warn)
    for (const name of fs.readdirSync(folder).filter((each) => fs.statSync(this.#places.worktree(each)).isDirectory()))
      await this.#inOrder(name, () => (name === ALL ? this.#refreshView() : this.#leaveOldBase(name))).catch(warn)
  }

  async #leaveOldBase(name: string): Promise<void> {
    await this.#mend(name)
    const [git, tip] = [this.git(name), await this.#tip()]
    if (await isAncestor(git, await this.#branches.fork(git, name, tip), tip)) return
    await this.#replicas.pull(name).catch(() => {})
    await this.#catchUp(name, tip, 'Work in progress', true).catch(unlessConflict)
  }

  /** Makes the worktree if it is missing. Gives what the member was told, if work of its may be gone. */
  async #mend(name: string): Promise<string | undefined> {
    const loss = await this.#checkouts.ensure(name, await this.#tip())
    if (loss) await this.#tell(loss, name)
    return loss
  }

  async #prepare(name: string): Promise<string | undefined> {
    const loss = await this.#mend(name)
    if (!this.#replicas.isRemote(name)) await this.#checkouts.runSetup(name, name)
    return loss
  }

  /** Makes a worktree again that went in mid-turn, before the member's next command runs in its folder. */
  async restore({ name, worktreePath, node }: MemberSpec): Promise<void> {
    if (worktreePath && !node && !this.#checkouts.isMade(name)) await this.#inOrder(name, () => this.#prepare(name))
  }

  /** Gives what the member was told, if its work was set aside. */
  async #catchUp(name: string, tip: string, message: string, mayBeGone = false): Promise<string | undefined> {
    const act = (): Promise<string | undefined> => this.#branches.catchUp(this.git(name), name, tip, message)
    const aside = await this.#replicas.change(name, act, mayBeGone)
    if (!aside) return undefined
    const text = `${this.#places.branch(ALL)} was rebuilt, and the unlanded work of ${name} conflicts with it. That work is no longer in the worktree: it is set aside on the branch ${aside}.`
    await this.#tell(text, name, LEAD)
    return text
  }

  /** Makes the member's worktree if need be, and brings `all` in. Throws a CONFLICT that the member should resolve. */
  update({ name, cwd, node }: MemberSpec): Promise<void> {
    return this.#inOrder(name, async () => {
      await this.#prepare(name)
      const [git, tip] = [this.git(name), await this.#tip()]
      const isCurrent = (await this.#replicas.pull(name)) && (await this.#branches.fork(git, name, tip)) === tip
      if (!isCurrent || (await isMerging(git))) await this.#catchUp(name, tip, 'Work in progress')
      if (!node) this.#swarm.system.fs.mkdirSync(cwd, { recursive: true })
    })
  }

  /** Brings a remote member's files home, so that the loss of its node takes none of them. */
  save(name: string): Promise<unknown> {
    return this.#inOrder(name, () => this.#mend(name).then(() => this.#replicas.pull(name)))
  }

  /** Merges `all` into the member's worktree, verifies it there, and only then moves `all`. Says whether anything landed. */
  land(name: string, message: string, verify: () => Promise<void>, onlyIfChanged = false): Promise<boolean> {
    return this.#inOrder(name, async () => {
      const loss = await this.#prepare(name)
      if (loss) throw new SwarmError('GIT', loss)
      await this.#replicas.pull(name)
      await this.#refuseNestedWork(name)
      if (onlyIfChanged && !(await this.#hasWork(name))) return false
      return this.#inOrder(ALL, () => this.#landOnTip(name, message, verify))
    })
  }

  async #landOnTip(name: string, message: string, verify: () => Promise<void>): Promise<boolean> {
    const [git, tip] = [this.git(name), await this.#tip()]
    // The wait for other landings may have been long.
    await this.#replicas.pull(name)
    const loss = await this.#catchUp(name, tip, message)
    if (loss) throw new SwarmError('GIT', loss)
    const head = await git('rev-parse', 'HEAD')
    await verify()
    if ((await git.attempt('diff', '--quiet', tip, head)) !== undefined) return false
    // A merge commit of its own, so that every first parent on `all` is a tree that was verified.
    const landed = await git('commit-tree', `${head}^{tree}`, '-p', tip, '-p', head, '-m', message)
    // If the user has moved `all` meanwhile, what was verified is not what would land.
    if (!(await this.#checkouts.inRepo(() => this.#all.move(tip, landed))))
      return this.#landOnTip(name, message, verify)
    await this.#branches.record(this.#checkouts.repo, name, landed)
    await this.#refreshView().catch(() => {})
    return true
  }

  async #refuseNestedWork(name: string): Promise<void> {
    const gitAt = (folder: string): Git => gitIn(this.#swarm, folder, name)
    const search = { fs: this.#swarm.system.fs, gitAt, base: await this.#tip() }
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
    const [git, tip] = [this.git(ALL), await this.#tip()]
    await this.#checkouts.ensure(ALL, tip)
    const changes = await git('stash', 'create')
    if (changes) await save(git, changes)
    await git('checkout', '-q', '--force', '--detach', tip)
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
    return this.#inOrder(name, () => this.#hasUnlanded(name))
  }

  async #hasUnlanded(name: string): Promise<boolean> {
    const { fs } = this.#swarm.system
    if (!this.#places.repo || !fs.existsSync(this.#places.folder)) return false
    if (!fs.existsSync(this.#places.worktree(name))) {
      const { repo } = this.#checkouts
      const head = await commitOf(repo, `refs/heads/${this.#places.branch(name)}`)
      return head !== undefined && this.#branches.hasOwnCommits(repo, name, await this.#tip(), head)
    }
    await this.#mend(name)
    // A member that has stopped can't be reached. What it last sent is here.
    await this.#replicas.pull(name).catch(() => {})
    return this.#hasWork(name)
  }

  async #hasWork(name: string): Promise<boolean> {
    const own = transferIn(this.#swarm, this.#places.worktree(name), name)
    return (await isDirty(own)) || this.#branches.hasOwnCommits(own.git, name, await this.#tip())
  }

  /** Commits what a member has not landed, and names its branch. With `aside`, that is another branch, and the worktree starts anew. */
  keep(name: string, aside?: string): Promise<string | undefined> {
    const git = this.git(name)
    return this.#inOrder(name, async () => {
      if (!(await this.#hasUnlanded(name))) return undefined
      await this.#mend(name)
      // A merge with open conflicts stays open, or its markers could land later as if they were resolved.
      await commitAll(git, 'Partial work', aside !== undefined).catch(unlessConflict)
      if (aside === undefined) return this.#places.branch(name)
      const tip = await this.#tip()
      return this.#replicas.change(name, () => this.#branches.setAside(git, name, aside, tip), true)
    })
  }
}
