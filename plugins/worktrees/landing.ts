import { randomUUID } from 'node:crypto'
import { messageOf, SwarmError, type MemberSpec, type Swarm } from '../../core/index.js'
import { board, ride, type Work } from './attempt.js'
import { unlessConflict } from './conflicts.js'
import type { Asked, Gate } from './gate.js'
import { gitIn, type Git } from './git.js'
import { messageFor } from './message.js'
import { Records } from './records.js'
import { ALL, type Places } from '../../lib/worktree-places.js'
import { holdingsOf } from './holdings.js'
import { TeamRepo } from './team-repo.js'
import { filesChanged, type FileChange } from './tree-diff.js'
import { Train } from './train.js'
import { commitAll, isMerging } from './tree.js'

/** Moves work between the members' worktrees and `all`, in the host. Jobs for one worktree run in order, and so do landings. */
export class Landing {
  readonly records: Records
  readonly #swarm: Swarm
  readonly #places: Places
  readonly #team: TeamRepo
  readonly #gate: Gate
  readonly #parallel: number
  readonly #train = new Train()
  readonly #queues = new Map<string, Promise<unknown>>()

  constructor(swarm: Swarm, places: Places, { setup, parallel }: { setup?: string; parallel: number }, gate: Gate) {
    this.#parallel = parallel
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
    return this.#inOrder(ALL, () => this.#train.untilEmpty().then(() => job(this.#team)))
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
    await this.onAll(() => this.records.recover(async (commit) => (await this.#team.all.formerTips()).includes(commit)))
    // Idle members move too, or `swarm diff` would show the old base as their work.
    await this.#team.tip().catch(warn)
    for (const name of fs.readdirSync(folder).filter((each) => fs.statSync(this.#places.worktree(each)).isDirectory()))
      await (
        name === ALL
          ? this.onAll((team) => team.refreshView())
          : this.#inOrder(name, () => this.#team.leaveOldBase(name))
      ).catch(warn)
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
      const line = { swarm: this.#swarm, team: this.#team, gate: this.#gate, records: this.records, train: this.#train }
      for (;;) {
        const boarded = await this.#inOrder(ALL, () =>
          this.#train.untilShorterThan(this.#parallel).then(() => board(line, name, work)),
        )
        const outcome = 'answer' in boarded ? boarded : await ride(line, work, boarded)
        if (outcome) return outcome
      }
    })
  }

  /** Lands a tree that the host makes from the tip of `all`, in a member's name. No check runs. */
  landTree(member: string, subject: string, make: (tip: string) => Promise<string>): Promise<void> {
    const { checkouts, all } = this.#team
    const git = gitIn(this.#swarm, checkouts.repo.folder, member)
    return this.onAll(async () => {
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
    await this.onAll((team) => team.refreshView({ sweep: true }))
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
