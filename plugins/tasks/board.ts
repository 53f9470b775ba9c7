import { SwarmError, type Store } from '../../core/index.js'
import { isOpen, latest, type Task } from '../../lib/task.js'

const MAX_TASKS = 100_000

const unknown = (id: string): SwarmError =>
  new SwarmError(
    'UNKNOWN_TASK',
    `There is no task ${JSON.stringify(id.slice(0, 50))}. TaskList shows those that there are.`,
  )

/** The task list, with the indexes that keep a claim quick however long it is. A change is on disk before it counts. */
export class Board {
  readonly #log: Store<Task>
  readonly #tasks: Map<string, Task>
  readonly #dependents = new Map<string, Set<string>>()
  readonly #owned = new Map<string, Set<string>>()
  /** Ready tasks that nobody owns, oldest first, each with the number that it got on becoming so. */
  readonly free = new Map<string, number>()
  /** Ready tasks whose owner has not been told. */
  readonly untold = new Set<string>()
  lastFreed = 0

  constructor(log: Store<Task>) {
    this.#log = log
    this.#tasks = latest(log.read())
    for (const task of this.#tasks.values()) {
      this.#link(task)
      this.#index(task)
    }
  }

  all(): Task[] {
    return [...this.#tasks.values()].filter(({ retired }) => !retired)
  }

  declared(): Map<string | undefined, Task> {
    return new Map([...this.#tasks.values()].map((task) => [task.declared, task]))
  }

  get nextId(): number {
    return this.#tasks.size + 1
  }

  get(given: string): Task {
    const task = this.known(given)
    if (task.retired) throw unknown(given)
    return task
  }

  /** A retired task too. */
  known(given: string): Task {
    const task = this.#tasks.get(given.trim().replace(/^#/, ''))
    if (task) return task
    throw unknown(given)
  }

  /** The member's open tasks. */
  ownedBy(name: string): Task[] {
    return [...(this.#owned.get(name) ?? [])].map((id) => this.get(id))
  }

  blockers({ blockedBy }: Task): Task[] {
    return blockedBy.flatMap((id) => this.#tasks.get(id) ?? []).filter(({ status }) => status !== 'completed')
  }

  dependents({ id }: Task): Task[] {
    return [...(this.#dependents.get(id) ?? [])].flatMap((other) => this.#tasks.get(other) ?? []).filter(isOpen)
  }

  add(draft: Omit<Task, 'id' | 'status'>): Task {
    if (this.#tasks.size >= MAX_TASKS)
      throw new SwarmError('TOO_MANY_TASKS', `A team has at most ${MAX_TASKS.toLocaleString('en')} tasks.`)
    const task: Task = { id: String(this.nextId), status: 'pending', ...draft }
    this.#log.append(task)
    this.#tasks.set(task.id, task)
    this.#link(task)
    this.#index(task)
    return task
  }

  change(id: string, changes: Partial<Omit<Task, 'id'>>): Task {
    const old = this.get(id)
    const task = { ...old, ...changes }
    if (task.status !== 'completed') delete task.undone
    this.#log.append(task)
    if (old.owner) this.#owned.get(old.owner)?.delete(id)
    this.#tasks.set(id, task)
    if (task.blockedBy !== old.blockedBy) {
      for (const blocker of old.blockedBy) this.#dependents.get(blocker)?.delete(id)
      this.#link(task)
    }
    for (const each of [task, ...(task.status === old.status ? [] : this.dependents(task))]) this.#index(each)
    return task
  }

  /** A failed task stays while an open one waits for it. */
  retireFinished(): void {
    for (const task of this.all())
      if (task.status === 'completed' || (task.status === 'failed' && this.dependents(task).length === 0))
        this.#tasks.set(task.id, { ...task, description: undefined, note: undefined, retired: true })
    this.#log.replace([...this.#tasks.values()])
  }

  #link({ id, blockedBy }: Task): void {
    for (const blocker of blockedBy)
      this.#dependents.set(blocker, (this.#dependents.get(blocker) ?? new Set<string>()).add(id))
  }

  #index(task: Task): void {
    const { id, owner, told, blockedBy } = task
    const isReady = isOpen(task) && blockedBy.every((blocker) => this.#tasks.get(blocker)?.status === 'completed')
    if (owner && isOpen(task)) this.#owned.set(owner, (this.#owned.get(owner) ?? new Set<string>()).add(id))
    if (!isReady || owner) this.free.delete(id)
    else if (!this.free.has(id)) this.free.set(id, ++this.lastFreed)
    if (isReady && owner && !told) this.untold.add(id)
    else this.untold.delete(id)
  }
}
