import { LEAD, type MemberSpec } from '../../core/index.js'
import { brief, isOpen, title, type Task } from '../../lib/task.js'
import { checkChangeable, tell, type TaskContext } from './context.js'

/** Changes to what a task is, as against who has it and how far it is. */
export interface Revision {
  subject?: string
  description?: string
  /** An empty one removes it. */
  verify?: string
  addBlockedBy?: string[]
  addBlocks?: string[]
  removeBlockedBy?: string[]
}

/** Makes all of the changes, or throws and makes none. Says what is different now. */
export function revise(context: TaskContext, member: MemberSpec, task: Task, given: Revision): string[] {
  const { board, swarm } = context
  const find = (ids: string[] = []): Task[] => [...new Set(ids.map((id) => board.get(id)))]
  const removed = new Set(given.removeBlockedBy?.map((id) => board.known(id).id))
  const kept = task.blockedBy.filter((id) => !removed.has(id))
  const blockedBy = [...new Set([...kept, ...find(given.addBlockedBy).map(({ id }) => id)])]
  const waiters = find(given.addBlocks).filter((other) => !other.blockedBy.includes(task.id))
  const texts = (['subject', 'description', 'verify'] as const).filter(
    (key) => given[key] !== undefined && given[key] !== (task[key] ?? ''),
  )
  const isRelinked = blockedBy.join() !== task.blockedBy.join()

  if (!member.isLead && task.verify && texts.includes('verify'))
    throw new Error(`Only the lead can change the check of task ${task.id}.`)
  if (!member.isLead && task.declared && (texts.length > 0 || kept.length < task.blockedBy.length))
    throw new Error(`Task ${task.id} is from the user's config. Only the lead can reword it or remove a blocker.`)
  for (const other of waiters) checkChangeable(context, member, other)
  const done = [...waiters, ...(isRelinked || texts.includes('verify') ? [task] : [])].find(
    ({ status }) => status === 'completed',
  )
  if (done) throw new Error(`Task ${done.id} is already completed. The lead can first set it to pending.`)
  if (isRelinked || waiters.length > 0) refuseCycle(context, task, blockedBy, waiters)

  const apply = (old: Task, changes: Partial<Task>): void => {
    const blockers = board.blockers({ ...old, ...changes })
    // Its owner is woken again once it is free.
    const now = board.change(old.id, { ...changes, told: old.told && blockers.length === 0 })
    if (now.status !== 'in_progress' || !now.owner || now.owner === member.name) return
    const news = [
      `${member.name === LEAD ? 'The lead' : member.name} has changed your task. ${brief(now)}`,
      now.verify && `To count as completed it must pass: ${now.verify}`,
      blockers.length > 0 && `It now waits for ${blockers.slice(0, 10).map(title).join(', ')}. Mail will wake you.`,
    ]
    void tell(swarm, now.owner, news.filter(Boolean).join('\n'))
  }
  if (texts.length > 0 || isRelinked)
    apply(task, { ...Object.fromEntries(texts.map((key) => [key, given[key] || undefined])), blockedBy })
  for (const other of waiters) apply(other, { blockedBy: [...other.blockedBy, task.id] })

  const open = board.blockers(board.get(task.id))
  return [
    texts.length > 0 && `Changed: ${texts.join(', ')}.`,
    (given.addBlockedBy || given.removeBlockedBy) && `It waits for ${open.length > 0 ? idsOf(open) : 'nothing'}.`,
    waiters.length > 0 && `It blocks ${idsOf(waiters)}.`,
  ].flatMap((part) => part || [])
}

const idsOf = (tasks: Task[]): string =>
  `task ${tasks
    .slice(0, 20)
    .map(({ id }) => id)
    .join(', ')}${tasks.length > 20 ? ' and more' : ''}`

/** Any new cycle passes through the task, so it is enough to follow its blockers. */
function refuseCycle({ board }: TaskContext, task: Task, blockedBy: string[], waiters: Task[]): void {
  const waiting = new Set([task.id, ...waiters.map(({ id }) => id)])
  const reachedFrom = new Map<string, string | undefined>(blockedBy.map((id) => [id, undefined]))
  if (waiters.some(({ id }) => id === task.id)) reachedFrom.set(task.id, undefined)
  for (const id of reachedFrom.keys()) {
    if (waiting.has(id)) {
      const chain = id === task.id ? [] : [task.id]
      for (let at: string | undefined = id; at; at = reachedFrom.get(at)) chain.push(at)
      const path = [task.id, ...chain.toReversed()].slice(0, 20).join(', which waits for ')
      throw new Error(`Nothing was changed, since that would make a cycle: task ${path}.`)
    }
    for (const next of board.known(id).blockedBy) if (!reachedFrom.has(next)) reachedFrom.set(next, id)
  }
}

/** Takes a task off the list. Those that waited for it no longer do. */
export function remove(context: TaskContext, member: MemberSpec, task: Task): string {
  const { board } = context
  if (!member.isLead) throw new Error('Only the lead deletes a task. Mark it failed, with a note.')
  if (task.status === 'in_progress')
    throw new Error(`${task.owner} is working on task ${task.id}. Mark it failed first, which sets its work aside.`)
  const waiters = board.all().filter((other) => other.status !== 'completed' && other.blockedBy.includes(task.id))
  for (const other of waiters) board.change(other.id, { blockedBy: other.blockedBy.filter((id) => id !== task.id) })
  board.change(task.id, { status: isOpen(task) ? 'failed' : task.status, retired: true })
  context.changed()
  return `Task ${task.id} is deleted.${waiters.length > 0 ? ` It no longer blocks ${idsOf(waiters)}.` : ''}`
}
