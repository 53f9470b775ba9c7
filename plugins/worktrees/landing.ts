import { randomUUID } from 'node:crypto'
import { messageOf, SwarmError, type MemberSpec, type Swarm } from '../../core/index.js'
import { unlessConflict } from './conflicts.js'
import type { Asked, Gate } from './gate.js'
import { gitIn, type Git } from './git.js'
import { accountOf, messageFor, oneLine } from './message.js'
import { Records } from './records.js'
import { ALL, type Places } from '../../lib/worktree-places.js'
import { holdingsOf } from './holdings.js'
import { TeamRepo } from './team-repo.js'
import { filesChanged, type FileChange } from './tree-diff.js'
import { commitAll, isMerging, squash } from './tree.js'

/** What a member hands over. */
export interface Work {
  subject: string
  /** Without a task, nothing is checked unless a file has changed. */
  task?: string
  /** The author's words on it. */
  account?: string
  /** The commands that `verify` runs. */
  checks: string[]
  verify(): Promise<void>
}

/** Moves work between the members' worktrees and `all`, in the host. Jobs for one worktree run in order, and so do landings. */
export class Landing {
  readonly records: Records
  readonly #swarm: Swarm
  readonly #places: Places
  readonly #team: TeamRepo
  readonly #gate: Gate
  readonly #queues = new Map<string, Promise<unknown>>()

  constructor(swarm: Swarm, places: Places, setup: string | undefined, gate: Gate) {
    this.#gate = gate
    this.records = new Records(swarm)
    this.#swarm = swarm
    this.#places = places
    this.#team = new TeamRepo(swarm, places, setup)
  }

  #inOrder<T>(queue: string, job: () => Promise<T>): Promise<T> {
    const result = (this.#queues.get(queue) ?? Promise.resolve()).then(job, job)
    this.#queues.set(queue, result)
    return result
  }

  /** Runs a job on `all` while nothing lands. */
  onAll<T>(job: (team: TeamRepo) => Promise<T>): Promise<T> {
    return this.#inOrder(ALL, () => job(this.#team))
  }

  /** Resolves when no job is under way. */
  async settled(): Promise<void> {
    await Promise.allSettled(this.#queues.values())
  }

  /** Moves `all`, and the members' unlanded work, to the user's last commit. */
  async beginJob(isNew: boolean): Promise<void> {
    const { fs } = this.#swarm.system
    const { repo, folder } = this.#places
    const warn = (error: unknown): Promise<void> =>
      this.#team.tell(`The team's work could not be moved to your last commit. ${messageOf(error)}`)
    this.#team.begin(isNew, warn)
    if (!repo || !fs.existsSync(folder)) return
    await this.#inOrder(ALL, () =>
      this.records.recover(async (commit) => (await this.#team.all.formerTips()).includes(commit)),
    )
    // Idle members move too, or `swarm diff` would show the old base as their work.
    await this.#team.tip().catch(warn)
    for (const name of fs.readdirSync(folder).filter((each) => fs.statSync(this.#places.worktree(each)).isDirectory()))
      await this.#inOrder(name, () => (name === ALL ? this.#team.refreshView() : this.#team.leaveOldBase(name))).catch(
        warn,
      )
  }

  /** Makes a worktree again that went in mid-turn, before the member's next command runs in its folder. */
  async restore({ name, worktreePath, node }: MemberSpec): Promise<void> {
    if (worktreePath && !node && !this.#team.checkouts.isMade(name))
      await this.#inOrder(name, () => this.#team.prepare(name))
  }

  /** Makes the member's worktree if need be, and brings `all` in. Throws a CONFLICT that the member should resolve. */
  update({ name, cwd, node }: MemberSpec): Promise<void> {
    return this.#inOrder(name, async () => {
      await this.#team.prepare(name)
      const [git, tip] = [this.git(name), await this.#team.tip()]
      const isCurrent =
        (await this.#team.replicas.pull(name)) && (await this.#team.branches.fork(git, name, tip)) === tip
      if (!isCurrent || (await isMerging(git))) await this.#team.catchUp(name, tip, 'Work in progress')
      await this.#team.renewSetup(name, tip)
      if (!node) this.#swarm.system.fs.mkdirSync(cwd, { recursive: true })
    })
  }

  /** Brings a remote member's files home, so that the loss of its node takes none of them. */
  save(name: string): Promise<unknown> {
    return this.#inOrder(name, () => this.#team.mend(name).then(() => this.#team.replicas.pull(name)))
  }

  /** Merges `all` into the member's worktree, verifies it there, and only then moves `all`. Gives the files that landed. */
  async land(name: string, work: Work): Promise<FileChange[]> {
    this.#gate.retry(name)
    const outcome = await this.#tryToLand(name, work)
    if (Array.isArray(outcome)) return outcome
    // No queue is held meanwhile. So anything may have changed, and the landing starts over.
    await outcome.answer
    return this.land(name, work)
  }

  #tryToLand(name: string, work: Work): Promise<FileChange[] | Asked> {
    return this.#inOrder(name, async () => {
      const loss = await this.#team.prepare(name)
      if (loss) throw new SwarmError('GIT', loss)
      await this.#team.replicas.pull(name)
      await this.#team.refuseNestedWork(name)
      if (work.task === undefined && !(await this.#team.hasWork(name))) return []
      return this.#inOrder(ALL, () => this.#landOnTip(name, work))
    })
  }

  async #landOnTip(name: string, work: Work): Promise<FileChange[] | Asked> {
    const { redact } = this.#swarm.secrets
    const subject = oneLine(redact(work.subject))
    const [git, tip] = [this.git(name), await this.#team.tip()]
    // The wait for other landings may have been long.
    await this.#team.replicas.pull(name)
    const loss = await this.#team.catchUp(name, tip, subject)
    if (loss) throw new SwarmError('GIT', loss)
    await this.#team.renewSetup(name, tip)
    const head = this.#gate.covers(name) ? await squash(git, tip, subject) : await git('rev-parse', 'HEAD')
    const asked = await this.#gate.judge(name, git, tip, head, subject)
    if (asked) return asked
    await work.verify()
    const files = await filesChanged(git, tip, head)
    if (files.length === 0) return []
    const told = {
      id: randomUUID(),
      member: name,
      task: work.task,
      subject,
      account: accountOf(redact(work.account ?? '')),
    }
    // A merge commit of its own, so that every first parent on `all` is a tree that was verified.
    const landed = await git('commit-tree', `${head}^{tree}`, '-p', tip, '-p', head, '-m', messageFor(told))
    const record = {
      ...told,
      commit: landed,
      at: Date.now(),
      files: files.map(({ path }) => path),
      checks: work.checks,
    }
    // If the user has moved `all` meanwhile, what was verified is not what would land.
    if (!(await this.#team.checkouts.inRepo(() => this.records.around(record, () => this.#team.all.move(tip, landed)))))
      return this.#landOnTip(name, work)
    await this.#team.branches.record(this.#team.checkouts.repo, name, landed)
    this.#gate.landed(name)
    await this.#team.refreshView().catch(() => {})
    return files
  }

  /** Lands a tree that the host makes from the tip of `all`, in a member's name. No check runs. */
  landTree(member: string, subject: string, make: (tip: string) => Promise<string>): Promise<void> {
    const { checkouts, all } = this.#team
    const git = gitIn(this.#swarm, checkouts.repo.folder, member)
    return this.#inOrder(ALL, async () => {
      for (let isMoved = false; !isMoved;) {
        const tip = await this.#team.tip()
        const tree = await make(tip)
        const files = (await filesChanged(git, tip, tree)).map(({ path }) => path)
        if (files.length === 0) return
        const told = { id: randomUUID(), member, subject }
        const head = await git('commit-tree', tree, '-p', tip, '-m', subject)
        const commit = await git('commit-tree', tree, '-p', tip, '-p', head, '-m', messageFor(told))
        const record = { ...told, account: subject, commit, at: Date.now(), files, checks: [] }
        isMoved = await checkouts.inRepo(() => this.records.around(record, () => all.move(tip, commit)))
      }
      await this.#team.refreshView().catch(() => {})
    })
  }

  /** Where the landed result is, set up and current. Absent if no worktree is in use. */
  async view(): Promise<string | undefined> {
    if (!(await this.hasUnmerged())) return undefined
    await this.#inOrder(ALL, () => this.#team.refreshView())
    const failure = await this.#team.view.setUp(true)
    if (failure) throw new Error(failure)
    return this.#places.projectIn(ALL)
  }

  /** Resolves when the member may test in the checkout of `all`. */
  readyView(member: MemberSpec): Promise<void> {
    return this.#team.view.readyFor(member)
  }

  /** Whether `swarm merge` has anything to offer. Work on a branch that it made is taken. */
  async hasOffer(): Promise<boolean> {
    if (!(await this.hasUnmerged())) return false
    const { all, checkouts } = this.#team
    return holdingsOf({ git: checkouts.repo, all, tip: await all.tip(), places: this.#places }).then(
      ({ open }) => open.length > 0,
      () => true,
    )
  }

  async hasUnmerged(): Promise<boolean> {
    if (!this.#swarm.system.fs.existsSync(this.#places.folder)) return false
    const unmerged = `HEAD..refs/heads/${this.#places.branch(ALL)}`
    return Number(await this.#team.checkouts.repo.attempt('rev-list', '--count', unmerged)) > 0
  }

  /** Runs git in a member's worktree on the host. */
  git(name: string): Git {
    return this.#team.checkouts.git(name)
  }

  /** Whether a member has work that `all` lacks, in its worktree or, if that is gone, on its branch. */
  hasUnlanded(name: string): Promise<boolean> {
    return this.#inOrder(name, () => this.#team.hasUnlanded(name))
  }

  /** Commits what a member has not landed, and names its branch. With `aside`, that is another branch, and the worktree starts anew. */
  keep(name: string, aside?: string): Promise<string | undefined> {
    const git = this.git(name)
    return this.#inOrder(name, async () => {
      if (!(await this.#team.hasUnlanded(name))) return undefined
      await this.#team.mend(name)
      // A merge with open conflicts stays open, or its markers could land later as if they were resolved.
      await commitAll(git, 'Partial work', aside !== undefined).catch(unlessConflict)
      if (aside === undefined) return this.#places.branch(name)
      const tip = await this.#team.tip()
      return this.#team.replicas.change(name, () => this.#team.branches.setAside(git, name, aside, tip), true)
    })
  }
}
