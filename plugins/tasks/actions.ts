import { LEAD, messageOf, type MemberSpec, type ToolContext } from '../../core/index.js'
import { notePassed } from '../../lib/report/checks.js'
import { checkNote } from '../../lib/must-pass.js'
import { brief, isOpen, title, type Task } from '../../lib/task.js'
import { permitCheck, runChecks } from './check.js'
import { checkChangeable, tell, type TaskContext } from './context.js'
import { canEdit, mayTake, vetOwner } from './fit.js'
import { remove, revise, type Revision } from './revise.js'

const lines = (...parts: (string | undefined)[]): string => parts.filter(Boolean).join('\n')

/** The name of a member that can own a task. */
export function ownerName({ swarm }: TaskContext, given: string): string {
  const { name, state } = swarm.members.get(given)
  if (state === 'stopped' || state === 'failed') throw new Error(`${name} has ${state}, so it can own no task.`)
  return name
}

function checkFree({ board, settling }: TaskContext, task: Task, name: string): void {
  if (task.owner && task.owner !== name && isOpen(task)) throw new Error(`Task ${task.id} belongs to ${task.owner}.`)
  if (!isOpen(task)) throw new Error(`Task ${task.id} is ${task.status}${task.owner ? `, by ${task.owner}` : ''}.`)
  if (settling.has(task.id)) throw new Error(`Task ${task.id} is being checked or released. Try again later.`)
  const blockers = board.blockers(task)
  if (blockers.length > 0)
    throw new Error(
      `Task ${task.id} is blocked by ${blockers.slice(0, 10).map(title).join(', ')}. End your turn: mail wakes you when it is ready.`,
    )
}

/** A task, and what it must pass. */
export function inFull({ verifyOf }: TaskContext, task: Task): string {
  const checks = [verifyOf(task), task.verify].filter(Boolean)
  return lines(brief(task), ...checks.map((check) => `To count as completed it must pass: ${check}`))
}

/** Nothing is awaited between the check and the change, so a claim is atomic. */
export async function claim(context: TaskContext, member: MemberSpec, id: string | undefined): Promise<string> {
  const { board, swarm } = context
  const own = (): Task | undefined =>
    board.ownedBy(member.name).find((task) => task.status === 'pending' && board.blockers(task).length === 0)
  const free = (): string | undefined => {
    for (const each of board.free.keys()) if (mayTake(swarm, member.name, board.get(each))) return each
    return undefined
  }
  const chosen = id ?? own()?.id ?? free()
  if (chosen === undefined) return 'No task is ready. End your turn: mail wakes you when one is.'
  checkFree(context, board.get(chosen), member.name)
  const warning = vetOwner(swarm, board.get(chosen), member.name, member.name)
  const task = board.change(board.get(chosen).id, { status: 'in_progress', owner: member.name, told: true })
  context.changed()
  return lines(`You own it now. ${inFull(context, task)}`, warning, await context.workspaces?.onClaim(member))
}

export interface Update extends Revision {
  id: string
  status?: Task['status'] | 'deleted'
  owner?: string
  note?: string
}

export async function update(context: TaskContext, { status, ...given }: Update, call: ToolContext): Promise<string> {
  const task = context.board.get(given.id)
  checkChangeable(context, call.member, task)
  if (status === 'deleted') return remove(context, call.member, task)
  // A wrong name should leave the rest unchanged too.
  if (given.owner) ownerName(context, given.owner)
  const revised = revise(context, call.member, task, given).join(' ')
  try {
    return lines(await move(context, { ...given, status }, call), revised)
  } catch (cause) {
    throw new Error(lines(messageOf(cause), revised), { cause })
  } finally {
    if (revised) context.changed()
  }
}

/** Changes a task's status, owner and note. */
async function move(context: TaskContext, given: Update & Partial<Task>, call: ToolContext): Promise<string> {
  const { board, swarm } = context
  const { member } = call
  const task = board.get(given.id)
  const { id } = task
  if (task.status === 'completed' && (given.status || given.owner) && !(member.isLead && given.status === 'pending'))
    return `Task ${id} is already completed.`
  const note = given.note ?? task.note
  if (given.status === 'completed')
    return complete(context, { ...task, note }, task.owner ?? member.name, call, given.note)

  const assigned = given.owner ? ownerName(context, given.owner) : undefined
  const isDropped = given.owner === '' || (given.status === 'pending' && task.status !== 'pending')
  const owner =
    assigned ?? (isDropped ? undefined : (task.owner ?? (given.status === 'in_progress' ? member.name : undefined)))
  // A task that changes hands waits for its new owner's claim.
  const status =
    owner !== task.owner && owner !== member.name && given.status !== 'failed'
      ? 'pending'
      : (given.status ?? task.status)
  if (status === 'in_progress' && task.status !== status) {
    if (owner !== member.name) throw new Error(`Task ${id} is in progress once ${owner} claims it.`)
    board.change(id, { note })
    if (task.owner && task.owner !== owner) board.change(id, { owner })
    return claim(context, member, id)
  }
  const warning = assigned && vetOwner(swarm, task, assigned, member.name)
  const former =
    task.status === 'in_progress' && (owner !== task.owner || status !== task.status) ? task.owner : undefined
  const where =
    former &&
    (await whileSettling(context, id, () =>
      context.workspaces?.onRelease(task, former, former === member.name ? 'gaveUp' : 'taken'),
    ))
  board.change(id, {
    status,
    owner,
    note: lines(note, where) || undefined,
    told: owner === task.owner && status === task.status ? task.told : status === 'in_progress',
  })
  context.changed()
  if (former && former !== member.name)
    await tell(swarm, former, `The lead has taken ${title(task)} from you. Stop working on it.`)
  if (status === 'failed' && !member.isLead)
    await tell(swarm, LEAD, lines(`${member.name} has given up on ${title(task)}.`, note, where))
  return lines(`Task ${id} is ${status}${owner ? `, and belongs to ${owner}` : ''}. ${where ?? ''}`.trim(), warning)
}

async function complete(
  context: TaskContext,
  task: Task,
  owner: string,
  call: ToolContext,
  account?: string,
): Promise<string> {
  const { board, swarm } = context
  checkFree(context, task, owner)
  vetOwner(swarm, task, owner, call.member.name)
  if (task.status === 'pending') board.change(task.id, { status: 'in_progress', owner, told: true })
  const [configured, own] = [context.verifyOf(task), task.verify]
  const checks = [configured, own].flatMap((check) => check || [])
  const verify = (): Promise<void> => runChecks(swarm, owner, { configured, own }, call.signal)
  try {
    const { spec } = swarm.members.get(owner)
    const told = await whileSettling(context, task.id, async () => {
      // A person is asked before the landing, which others queue for. Nor may the lead borrow the owner's rights.
      for (const each of call.member.name === owner ? [spec] : [call.member, spec])
        if (task.verify) await permitCheck(swarm, each, { id: task.id, verify: task.verify }, call)
      const completion = { id: task.id, subject: task.subject, account, checks }
      return context.workspaces ? context.workspaces.onComplete(completion, spec, verify) : void (await verify())
    })
    notePassed(swarm, checks, task.id)
    board.change(task.id, { status: 'completed', note: task.note })
    return lines(
      `Task ${task.id} is completed.`,
      told,
      told || checks.length > 0 ? checkNote(checks) : undefined,
      board.free.size > 0 ? 'More tasks are ready: TaskClaim takes the next.' : undefined,
    )
  } catch (cause) {
    throw new Error(`Task ${task.id} is not completed, and stays in progress. ${messageOf(cause)}`, { cause })
  } finally {
    context.changed()
    await releaseIfGone(context, owner)
  }
}

async function whileSettling<T>({ settling, swarm }: TaskContext, id: string, work: () => T | Promise<T>): Promise<T> {
  settling.add(id)
  return swarm.hold(Promise.resolve(work())).finally(() => settling.delete(id))
}

/** Frees the open tasks of a member that has stopped, failed or left, and tells the lead. */
export async function releaseIfGone(context: TaskContext, name: string): Promise<void> {
  const { board, swarm } = context
  const owned = board.ownedBy(name).filter(({ id }) => !context.settling.has(id))
  if (owned.length === 0 || name === LEAD || context.isEnding()) return
  const found = swarm.members.list().find((member) => member.name === name)
  const state = found?.state ?? 'stopped'
  if (state !== 'stopped' && state !== 'failed') return
  const needsEditor = !found || canEdit(swarm, name) || undefined
  const freed = await Promise.all(
    owned.map(async (task) => {
      const find = (): Promise<string | undefined> | undefined =>
        context.workspaces?.onRelease(task, name, 'gone').catch(messageOf)
      const where = task.status === 'in_progress' ? await whileSettling(context, task.id, find) : undefined
      board.change(task.id, {
        status: 'pending',
        owner: undefined,
        told: false,
        needsEditor,
        note: lines(task.note, where) || undefined,
      })
      return `- ${title(task)} ${where ?? ''}`.trim()
    }),
  )
  context.changed()
  await tell(swarm, LEAD, `${name} has ${state}, so these are free again:\n${freed.slice(0, 50).join('\n')}`)
}
