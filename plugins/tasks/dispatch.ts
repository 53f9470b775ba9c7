import { LEAD, type MemberStatus, type Owed } from '../../core/index.js'
import { brief, isOpen, title } from '../../lib/task.js'
import { tell, type TaskContext } from './context.js'
import { canEdit, mayTake } from './fit.js'

const MAX_LISTED = 10

export interface Dispatcher {
  /** Wakes whoever a ready task is for. */
  dispatch(): void
  onMember(member: Pick<MemberStatus, 'name' | 'state'>): void
  onTurnEnd(name: string): void
  /** A member that takes a task may be offered the others again. */
  onClaim(name: string): void
}

export function createDispatcher({ board, swarm }: TaskContext): Dispatcher {
  const idle = new Map<string, { canEdit: boolean }>()
  /** The newest free task that each member has been offered. One that passes is not woken for those again. */
  const offered = new Map<string, number>()
  const deciding = new Set<string>()

  function dispatch(): void {
    for (const id of board.untold) {
      const task = board.get(id)
      const news =
        task.status === 'pending'
          ? 'This is ready, and is yours. Start it with TaskClaim.'
          : 'Your task is no longer blocked. Go on with it.'
      // Mail first: after a crash it is better to wake the owner twice than never.
      void tell(swarm, task.owner ?? LEAD, `${news}\n${brief(task)}`)
      board.change(id, { told: true })
    }
    if (board.free.size <= deciding.size) return
    const newest = board.lastFreed
    const candidates = [...idle].filter(([name]) => !deciding.has(name) && (offered.get(name) ?? 0) < newest)
    for (const [name, { canEdit: editor }] of candidates.toSorted(
      ([, a], [, b]) => Number(b.canEdit) - Number(a.canEdit),
    )) {
      if (board.free.size <= deciding.size) return
      if (board.ownedBy(name).some((task) => board.blockers(task).length === 0)) continue
      const ready: string[] = []
      for (const [id, number] of board.free) {
        if (number <= (offered.get(name) ?? 0) || !mayTake(swarm, name, board.get(id))) continue
        if (ready.push(`- ${title(board.get(id))}`) === MAX_LISTED) break
      }
      if (ready.length === 0) continue
      offered.set(name, newest)
      deciding.add(name)
      void tell(
        swarm,
        name,
        `Ready, with no owner:\n${ready.join('\n')}\nTake one that fits your role with TaskClaim${editor ? '' : ', and only one that needs no file changed'}. If none does, end your turn.`,
      )
    }
  }

  return {
    dispatch,
    onMember({ name, state }) {
      if (state === 'idle' && name !== LEAD) idle.set(name, { canEdit: canEdit(swarm, name) })
      else idle.delete(name)
      if (state === 'stopped' || state === 'failed') deciding.delete(name)
    },
    onTurnEnd: (name) => void deciding.delete(name),
    onClaim(name) {
      deciding.delete(name)
      offered.delete(name)
    },
  }
}

/** Who owes which task, now that nobody can move. A task that waits for another open one is part of that one's entry. */
export function owedTasks({ board }: TaskContext): Owed[] {
  const owed = board.all().flatMap((task): Owed[] => {
    const dependents = board.dependents(task)
    const waiting = [...new Set(dependents.map((other) => other.owner ?? `task ${other.id}`))].slice(0, MAX_LISTED)
    if (task.status === 'failed' && dependents.length > 0) {
      const reminder = `Other tasks wait for ${title(task)}, which failed. Set it to pending, or fail them too, with TaskUpdate.`
      return [{ member: LEAD, what: `a decision on failed ${title(task)}`, reminder, waiting }]
    }
    if (!isOpen(task) || board.blockers(task).length > 0) return []
    const reminder = task.owner
      ? `You still own ${title(task)}. Finish it and mark it completed with TaskUpdate, or mark it failed with a note.`
      : `Nobody has taken ${title(task)}. Give it an owner with TaskUpdate, do it yourself, or mark it failed.`
    return [
      { member: task.owner ?? LEAD, what: task.owner ? title(task) : `an owner for ${title(task)}`, reminder, waiting },
    ]
  })
  // A member with a long list hears of its start, and of the rest as it works through it.
  const counts = new Map<string, number>()
  return owed.filter(({ member }) => (counts.set(member, (counts.get(member) ?? 0) + 1).get(member) ?? 0) <= MAX_LISTED)
}
