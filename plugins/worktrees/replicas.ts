import { join, relative } from 'node:path'
import type { Swarm } from '../../core/index.js'
import { mustPass } from '../../lib/must-pass.js'
import type { Places } from '../../lib/worktree-places.js'
import { BASE, changes, checkedOut } from './replica.js'
import { transferIn } from './transfer.js'

/** The host's side of keeping remote members' worktrees in step with its own. For other members it does nothing. */
export class Replicas {
  readonly #swarm: Swarm
  readonly #places: Places
  readonly #setup: string | undefined
  /** The files of each replica as last seen, and the commits that its node has. */
  readonly #known = new Map<string, { tree?: string; has: string[] }>()
  readonly #nested = new Map<string, string[]>()

  constructor(swarm: Swarm, places: Places, setup: string | undefined) {
    this.#swarm = swarm
    this.#places = places
    this.#setup = setup
  }

  isRemote(name: string): boolean {
    return (
      this.#swarm.members.list().some((member) => member.name === name) &&
      this.#swarm.members.get(name).spec.node !== undefined
    )
  }

  /** Takes in the member's changes. Gives `false` if its node has no replica, or one from before the member ran elsewhere. */
  async pull(name: string): Promise<boolean> {
    const { git, unpack, setFiles } = transferIn(this.#swarm, this.#places.worktree(name), name)
    const base = await git.attempt('rev-parse', '-q', '--verify', BASE)
    if (!this.isRemote(name)) return base === undefined
    const { tree } = this.#known.get(name) ?? {}
    const {
      isCurrent,
      has,
      files,
      nested = [],
    } = changes.parse(await this.#swarm.members.request(name, 'worktrees/changes', { base, tree }))
    if (files) await unpack(files.bundle).then(() => setFiles(files.commit))
    this.#known.set(name, { tree: files?.tree ?? tree, has })
    this.#nested.set(name, nested)
    return isCurrent
  }

  /** The work in nested repositories that the last `pull` had to leave on the node. */
  nestedWork(name: string): string[] {
    return this.#nested.get(name) ?? []
  }

  /** Changes the host's worktree, and sends the outcome, conflicts included. Call `pull` first. */
  async change<T>(name: string, act: () => Promise<T>, mayBeGone = false): Promise<T> {
    // Until the replica has the change, it must not count as current, or its files would undo it.
    await transferIn(this.#swarm, this.#places.worktree(name), name).git('update-ref', '-d', BASE)
    if (!this.isRemote(name)) return act()
    return act().finally(() =>
      this.#push(name).catch((error: unknown) => (mayBeGone ? undefined : Promise.reject(error))),
    )
  }

  async #push(name: string): Promise<void> {
    const { members, paths } = this.#swarm
    const own = transferIn(this.#swarm, this.#places.worktree(name), name)
    const known = this.#known.get(name)
    const tree = await own.tree()
    const packed = await own.pack(tree, 'HEAD', known?.has ?? [])
    const { isSetUp } = checkedOut.parse(
      await members.request(name, 'worktrees/checkout', { ...packed, tree: known?.tree }),
    )
    if (this.#setup && !isSetUp) {
      const cwd = join(members.get(name).spec.worktreePath ?? '', relative(this.#places.repo ?? '', paths.root))
      await mustPass(this.#swarm, name, 'The `setup` of worktrees()', this.#setup, { cwd })
      await members.request(name, 'worktrees/set-up', {})
    }
    await own.git('update-ref', BASE, packed.commit)
    this.#known.set(name, { tree, has: [packed.commit] })
  }
}
