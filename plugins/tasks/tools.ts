import * as z from 'zod'
import type { Swarm } from '../../core/index.js'
import { claim, ownerName, update, type TaskContext } from './actions.js'
import { isOpen, STATUSES, type Task } from './task.js'

const MAX_LISTED = 100
// Models give ids as numbers too.
const id = z.coerce.string()
const words = z.string().max(20_000)

export function addTaskTools(swarm: Swarm, context: () => TaskContext, onClaim: (name: string) => void): void {
  swarm.tools.add({
    name: 'TaskCreate',
    description:
      'Add a task to the shared list. Once its blockers are completed it wakes its owner, or an idle teammate.',
    access: 'none',
    input: z.object({
      subject: z.string().min(1).max(300),
      description: words.optional().describe('All that its owner needs to know'),
      blockedBy: z.array(id).max(10_000).optional(),
      owner: z.string().optional(),
    }),
    describe: ({ subject }) => `Add a task: ${subject}`,
    run({ subject, description, blockedBy = [], owner }) {
      const { board, changed } = context()
      // A task can wait only for earlier ones, so no cycle can form.
      const blockers = [...new Set(blockedBy.map((blocker) => board.get(blocker).id))]
      const task = board.add({
        subject,
        description,
        blockedBy: blockers,
        owner: owner ? ownerName(context(), owner) : undefined,
      })
      changed()
      return `Added task ${task.id}.`
    },
  })
  swarm.tools.add({
    name: 'TaskList',
    description: 'Show the shared tasks.',
    access: 'none',
    input: z.object({}),
    describe: () => 'List the tasks',
    run: () => listing(context(), context().board.all()) || 'There are no tasks.',
  })
  swarm.tools.add({
    name: 'TaskClaim',
    description: 'Start a task, and get its description. With no id, your next, or any that is ready.',
    access: 'none',
    input: z.object({ id: id.optional() }),
    describe: (input) => `Claim ${input.id ? `task ${input.id}` : 'a task'}`,
    async run(input, { member }) {
      const claimed = claim(context(), member, input.id || undefined)
      if (
        context()
          .board.ownedBy(member.name)
          .some(({ status }) => status === 'in_progress')
      )
        onClaim(member.name)
      return claimed
    },
  })
  swarm.tools.add({
    name: 'TaskUpdate',
    description: 'Change a task. "completed" runs its check first; "pending" gives it back.',
    access: 'none',
    // A completion may wait for a person, and must go on after a restart.
    repeatable: true,
    input: z.object({ id, status: z.enum(STATUSES).optional(), owner: z.string().optional(), note: words.optional() }),
    describe: (input) => `Task ${input.id}: ${input.status ?? 'update'}`,
    run: (input, { member, signal }) => update(context(), member, input, signal),
  })
}

export function countsOf(tasks: Task[]): string {
  return STATUSES.map((status) => [tasks.filter((task) => task.status === status).length, status.replace('_', ' ')])
    .flatMap(([count, status]) => (count ? `${count} ${status}` : []))
    .join(', ')
}

/** Open tasks come first, so that a long list loses only its tail. */
export function listing({ board }: TaskContext, tasks: Task[]): string {
  const rows = tasks
    .toSorted((a, b) => Number(isOpen(b)) - Number(isOpen(a)))
    .slice(0, MAX_LISTED)
    .map((task) => {
      const blockers = board
        .blockers(task)
        .slice(0, 20)
        .map((blocker) => blocker.id)
      const facts = [task.status, task.owner, blockers.length > 0 && `blocked by ${blockers.join(' ')}`].filter(Boolean)
      return `${task.id}. ${task.subject} [${facts.join(', ')}]${task.note ? ` ${task.note.slice(0, 200)}` : ''}`
    })
  return [...rows, ...(tasks.length > rows.length ? [`In all: ${countsOf(tasks)}.`] : [])].join('\n')
}
