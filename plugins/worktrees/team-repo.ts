import { LEAD, messageOf, SwarmError, type Swarm } from '../../core/index.js'
import { tasksService } from '../../lib/services/tasks.js'
import { AllBranch } from './all-branch.js'
import { Checkouts } from './checkouts.js'
import { unlessConflict } from './conflicts.js'
import { commitOf, gitIn, isAncestor, type Git } from './git.js'
import { MemberBranches } from './member-branches.js'
import { subjectOf } from './message.js'
import { nestedWork } from './nested.js'
import { ALL, type Places } from '../../lib/worktree-places.js'
import { Replicas } from './replicas.js'
import { transferIn } from './transfer.js'
import { isDirty } from './tree.js'
import { View } from './view.js'

/** The steps on the team's branches and worktrees. `Landing` puts them in order. */
export class TeamRepo {
  readonly checkouts: Checkouts
  readonly all: AllBranch
  readonly branches: MemberBranches
  readonly replicas: Replicas
  readonly view: View
  readonly #swarm: Swarm
  readonly #places: Places
  /** The start of a job, put off so that a team with no worktree never runs git. */
  #due: (() => Promise<void>) | undefined

  constructor(swarm: Swarm, places: Places, setup: string | undefined) {
    this.#swarm = swarm
    this.#places = places
    this.checkouts = new Checkouts(swarm, places, setup)
    this.all = new AllBranch(this.checkouts.repo, places, (text) => this.tell(text, LEAD))
    this.branches = new MemberBranches(swarm.system.fs, this.all, places)
    this.replicas = new Replicas(swarm, places, setup)
    this.view = new View(swarm, places, this.checkouts)
  }

  /** Has the next use of `all` first move it to the user's last commit. */
  begin(isNew: boolean, warn: (error: unknown) => Promise<void>): void {
    this.#due = async () => {
      await this.checkouts.recover()
      await this.all.follow(isNew).catch(warn)
      // The config is read from the checkout, and `swarm init` leaves it uncommitted.
      if (await this.checkouts.repo('status', '--porcelain', '--', ':(glob,exclude)**/swarm.config.*'))
        await this.tell('Your checkout has uncommitted changes. They do not reach the worktrees.')
    }
  }

  /** Warns the user, and those of the members that still read mail. */
  async tell(text: string, ...names: string[]): Promise<void> {
    this.#swarm.emit({ type: 'notice', level: 'warning', text })
    await Promise.allSettled([...new Set(names)].map((to) => this.#swarm.send({ to, text, delivery: 'silent' })))
  }

  tip(): Promise<string> {
    return this.checkouts.inRepo(async () => {
      await this.#due?.()
      this.#due = undefined
      return this.all.tip()
    })
  }

  async leaveOldBase(name: string): Promise<void> {
    await this.mend(name)
    const [git, tip] = [this.checkouts.git(name), await this.tip()]
    if (await isAncestor(git, await this.branches.fork(git, name, tip), tip)) return
    await this.replicas.pull(name).catch(() => {})
    await this.catchUp(name, tip, 'Work in progress', true).catch(unlessConflict)
  }

  /** Makes the worktree if it is missing. Gives what the member was told, if work of its may be gone. */
  async mend(name: string): Promise<string | undefined> {
    const loss = await this.checkouts.ensure(name, await this.tip())
    if (loss) await this.tell(loss, name)
    return loss
  }

  async prepare(name: string): Promise<string | undefined> {
    const loss = await this.mend(name)
    if (!this.replicas.isRemote(name)) await this.checkouts.runSetup(name, name)
    return loss
  }

  /** Gives what the member was told, if its work was set aside. */
  async catchUp(name: string, tip: string, message: string, mayBeGone = false): Promise<string | undefined> {
    const task = this.#swarm.use(tasksService)?.heldBy(name)
    const own = { member: name, task: task?.id, subject: task && subjectOf(task) }
    const act = (): Promise<string | undefined> => this.branches.catchUp(this.checkouts.git(name), own, tip, message)
    const aside = await this.replicas.change(name, act, mayBeGone)
    if (!aside) return undefined
    const cause = aside.includes('.undone-')
      ? `The unlanded work of ${name} builds on a landing that the user has undone`
      : `${this.#places.branch(ALL)} was rebuilt, and the unlanded work of ${name} conflicts with it`
    const text = `${cause}. That work is no longer in the worktree: it is set aside on the branch ${aside}.`
    await this.tell(text, name, LEAD)
    return text
  }

  async refuseNestedWork(name: string): Promise<void> {
    const gitAt = (folder: string): Git => gitIn(this.#swarm, folder, name)
    const search = { fs: this.#swarm.system.fs, gitAt, base: await this.tip() }
    const found = this.replicas.isRemote(name)
      ? this.replicas.nestedWork(name)
      : await nestedWork(this.#places.worktree(name), search)
    if (found.length > 0)
      throw new SwarmError(
        'NESTED_REPO',
        `Work inside a submodule or another nested repository can't land:\n${found.map((line) => `- ${line}\n`).join('')}If the work must stay where it is, leave it and tell the lead.`,
      )
  }

  async refreshView(options?: { sweep: boolean }): Promise<void> {
    await this.view.refresh(await this.tip(), options)
  }

  /** Runs `setup` again if landed work has changed what it installs from. A failure is the member's to deal with. */
  async renewSetup(name: string, tip: string): Promise<void> {
    if (this.replicas.isRemote(name)) return
    await this.checkouts
      .renewSetup(name, name, tip)
      .catch((error: unknown) =>
        this.tell(`The dependencies in the worktree of ${name} are out of date. ${messageOf(error)}`, name),
      )
  }

  async hasUnlanded(name: string): Promise<boolean> {
    const { fs } = this.#swarm.system
    if (!this.#places.repo || !fs.existsSync(this.#places.folder)) return false
    if (!fs.existsSync(this.#places.worktree(name))) {
      const { repo } = this.checkouts
      const head = await commitOf(repo, `refs/heads/${this.#places.branch(name)}`)
      return head !== undefined && this.branches.hasOwnCommits(repo, name, await this.tip(), head)
    }
    await this.mend(name)
    // A member that has stopped can't be reached. What it last sent is here.
    await this.replicas.pull(name).catch(() => {})
    return this.hasWork(name)
  }

  async hasWork(name: string): Promise<boolean> {
    const own = transferIn(this.#swarm, this.#places.worktree(name), name)
    return (await isDirty(own)) || this.branches.hasOwnCommits(own.git, name, await this.tip())
  }
}
