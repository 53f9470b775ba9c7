import * as z from 'zod'
import type { Swarm } from '../../core/index.js'
import { isOpen, STATUSES, type Task } from '../../lib/task.js'
import { claim, inFull, ownerName, update } from './actions.js'
import type { TaskContext } from './context.js'
import { vetOwner } from './fit.js'

const MAX_LISTED = 100
// Models give ids as numbers too.
const id = z.coerce.string()
// Limits are refinements, which cost no tokens in each request.
const upTo = (max: number) => z.string().refine(({ length }) => length <= max, `Use at most ${max} characters`)
const words = upTo(20_000)
const heading = upTo(300).refine((text) => text.trim() !== '', 'It is empty')
const ids = z
  .array(id)
  .refine(({ length }) => length <= 10_000, 'Name at most 10000 tasks')
  .optional()
const aliases = { taskId: 'id', task_id: 'id' }

const SYNONYMS = new Map(
  Object.entries({ todo: 'pending', inprogress: 'in_progress', done: 'completed', complete: 'completed' }),
)
function spelt(given: unknown): unknown {
  if (typeof given !== 'string') return given
  const word = given.toLowerCase().replaceAll(/[\s_-]/g, '')
  return SYNONYMS.get(word) ?? word
}

export function addTaskTools(swarm: Swarm, context: () => TaskContext, onClaim: (name: string) => void): void {
  swarm.tools.add({
    name: 'TaskCreate',
    standsInFor: ['TodoWrite', 'update_plan', 'write_todos'],
    description:
      'Add a task to the shared list. Once its blockers are completed it wakes its owner, or an idle teammate.',
    access: 'none',
    input: z.object({
      subject: heading,
      description: words.optional().describe('All that its owner needs to know'),
      blockedBy: ids,
      owner: z.string().optional(),
      verify: words.optional().describe('A command that must pass'),
    }),
    aliases: { title: 'subject', addBlockedBy: 'blockedBy', blocked_by: 'blockedBy' },
    describe: ({ subject }) => `Add a task: ${subject}`,
    run({ subject, description, blockedBy = [], owner, verify }, { member }) {
      const { board, changed } = context()
      // A task can wait only for earlier ones, so no cycle can form.
      const blockers = [...new Set(blockedBy.map((blocker) => board.get(blocker).id))]
      const task = board.add({
        subject,
        description,
        blockedBy: blockers,
        owner: owner ? ownerName(context(), owner) : undefined,
        verify: verify?.trim() || undefined,
      })
      const warning = task.owner && vetOwner(swarm, { ...task, owner: undefined }, task.owner, member.name)
      changed()
      return `Added task ${task.id}. ${warning ?? ''}`.trim()
    },
  })
  swarm.tools.add({
    name: 'TaskList',
    standsInFor: ['TodoRead'],
    description: 'Show the shared tasks, or one in full.',
    access: 'none',
    input: z.object({ id: id.optional() }),
    aliases,
    describe: () => 'List the tasks',
    run(input) {
      if (!input.id) return listing(context(), context().board.all()) || 'There are no tasks.'
      const task = context().board.get(input.id)
      return `${inFull(context(), task)}\n[${factsOf(context(), task)}]`
    },
  })
  swarm.tools.add({
    name: 'TaskClaim',
    description: 'Start a task, and get its description. With no id, your next, or any that is ready.',
    access: 'none',
    input: z.object({ id: id.optional() }),
    aliases,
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
    standsInFor: ['TodoWrite', 'update_plan', 'write_todos'],
    description: 'Change a task. "completed" runs its check first; "pending" gives it back.',
    access: 'none',
    // A completion may wait for a person, and must go on after a restart.
    repeatable: true,
    input: z.object({
      id,
      status: z.preprocess(spelt, z.enum([...STATUSES, 'deleted'])).optional(),
      owner: z.string().optional(),
      note: words.optional(),
      subject: heading.optional(),
      description: words.optional(),
      verify: words.optional(),
      addBlockedBy: ids,
      addBlocks: ids,
      removeBlockedBy: ids,
    }),
    aliases: { ...aliases, title: 'subject' },
    describe: (input) => `Task ${input.id}: ${input.status ?? 'update'}`,
    run: (input, call) => update(context(), input, call),
  })
}

export function countsOf(tasks: Task[]): string {
  return STATUSES.map((status) => [tasks.filter((task) => task.status === status).length, status.replace('_', ' ')])
    .flatMap(([count, status]) => (count ? `${count} ${status}` : []))
    .join(', ')
}

function factsOf({ board }: TaskContext, task: Task): string {
  const blockers = board
    .blockers(task)
    .slice(0, 20)
    .map((blocker) => blocker.id)
  return [
    task.undone ? 'undone by the user' : task.status,
    task.owner,
    blockers.length > 0 && `blocked by ${blockers.join(' ')}`,
  ]
    .filter(Boolean)
    .join(', ')
}

/** Open tasks come first, so that a long list loses only its tail. */
export function listing(context: TaskContext, tasks: Task[]): string {
  const rows = tasks
    .toSorted((a, b) => Number(isOpen(b)) - Number(isOpen(a)))
    .slice(0, MAX_LISTED)
    .map(
      (task) =>
        `${task.id}. ${task.subject} [${factsOf(context, task)}]${task.note ? ` ${task.note.slice(0, 200)}` : ''}`,
    )
  return [...rows, ...(tasks.length > rows.length ? [`In all: ${countsOf(tasks)}.`] : [])].join('\n')
}
