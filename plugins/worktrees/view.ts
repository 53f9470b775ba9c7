import { basename, join } from 'node:path'
import { LEAD, messageOf, type MemberSpec, type Swarm } from '../../core/index.js'
import { ALL, type Places } from '../../lib/worktree-places.js'
import { save } from './branches.js'
import type { Checkouts } from './checkouts.js'
import type { Git } from './git.js'
import { addAll } from './staging.js'

/** The usual case. It looks at every file once, where `moveByForce` does three times. */
async function moveUntouched(git: Git, tip: string): Promise<boolean> {
  // Git lists what differs from the commit afterwards.
  return (await git.attempt('checkout', '--detach', tip)) === ''
}

async function moveByForce(git: Git, tip: string): Promise<void> {
  const changes = await git('stash', 'create')
  if (changes) await save(git, changes)
  await git('checkout', '-q', '--force', '--detach', tip)
  // Git only warns of a file that it could not replace.
  await git('diff', '--quiet', '--ignore-submodules', '--diff-filter=D', tip, '--')
}

/** The checkout of `all`, where landed work is read and tested. Nothing in it lands. */
export class View {
  readonly #swarm: Swarm
  readonly #places: Places
  readonly #checkouts: Checkouts
  #isStale = true
  /** The last `setup`. It gives the failure, if there was one. */
  #outcome: Promise<string | undefined> = Promise.resolve(undefined)
  readonly #told = new Map<string, string | undefined>()

  constructor(swarm: Swarm, places: Places, checkouts: Checkouts) {
    this.#swarm = swarm
    this.#places = places
    this.#checkouts = checkouts
  }

  /**
   * What a command changed in tracked files is kept under a ref, and with `sweep` so are the new files that could have
   * landed. A checkout that git can't move is put aside whole.
   */
  async refresh(tip: string, { sweep = false } = {}): Promise<void> {
    const { fs } = this.#swarm.system
    const [git, folder] = [this.#checkouts.git(ALL), this.#places.worktree(ALL)]
    await this.#checkouts.ensure(ALL, tip)
    try {
      if (sweep) await this.#stageStrays(git)
      if (!(await moveUntouched(git, tip))) await moveByForce(git, tip)
    } catch (error) {
      const aside = join(`${this.#places.folder}.aside`, `${basename(folder)}.${Date.now()}`)
      fs.mkdirSync(join(aside, '..'), { recursive: true, mode: 0o700 })
      fs.chmodSync(folder, 0o700)
      fs.renameSync(folder, aside)
      await this.#checkouts.ensure(ALL, tip)
      this.#warn(`The checkout of \`all\` was made again. Its old files are in ${aside}. ${messageOf(error)}`)
    }
    this.#isStale = true
  }

  async #stageStrays(git: Git): Promise<void> {
    await addAll(git)
    // One of them may be a file of `setup` that was changed since.
    if ((await git.attempt('diff', '--cached', '--quiet')) === undefined) await this.#checkouts.makeSetupDue(ALL)
  }

  /** Runs `setup` if it is due, and gives its failure. Landings don't wait for it, so one may make it due again. */
  setUp(retry = false): Promise<string | undefined> {
    return (this.#outcome = this.#outcome.then(async (last) => {
      let failure = last
      if (retry) this.#isStale = true
      while (this.#isStale && this.#checkouts.isMade(ALL)) {
        this.#isStale = false
        failure = await this.#checkouts.renewSetup(ALL, LEAD, 'HEAD').then(() => undefined, messageOf)
      }
      return failure
    }))
  }

  /** Sets the checkout up for a member that may test there, and tells it of a failure once. */
  async readyFor({ name, isLead, worktree, node, mode }: MemberSpec): Promise<void> {
    if (node || (worktree && !isLead && mode !== 'readOnly')) return
    const failure = await this.setUp()
    if (failure === this.#told.get(name)) return
    this.#told.set(name, failure)
    if (!failure) return
    const text = `Tests in ${this.#places.projectIn(ALL)} may fail for lack of dependencies. Setup is tried again after the next landing. ${failure}`
    if (isLead) this.#warn(text)
    await this.#swarm.send({ to: name, text, delivery: 'silent' })
  }

  #warn(text: string): void {
    this.#swarm.emit({ type: 'notice', level: 'warning', text })
  }
}
