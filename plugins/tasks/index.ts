import * as z from 'zod'
import { options, parseOptions, SwarmError, type Plugin, type Swarm } from '../../core/index.js'
import { checkProgram } from '../../lib/check-program.js'
import { mustPass } from '../../lib/must-pass.js'
import { tasksService, type Workspaces } from '../../lib/services/tasks.js'
import { isOpen, LOG, shown, task, title } from '../../lib/task.js'
import { inFull, releaseIfGone } from './actions.js'
import { Board } from './board.js'
import { servePermit } from './check.js'
import { leadingWithTasks } from './conduct.js'
import type { TaskContext } from './context.js'
import { addDeclared, declaredTasks, keysOf } from './declared.js'
import { createDispatcher, owedTasks, type Dispatcher } from './dispatch.js'
import { addTaskTools, countsOf, listing } from './tools.js'

const NAME = 'tasks'
const MAX_IN_STATUS = 500
const schema = options({
  tasks: declaredTasks.default([]),
  /** A command that must pass, in the owner's workspace, before a task counts as completed. */
  verify: z.string().min(1).optional(),
})

/** The team's shared task list. */
export const taskList = (given: z.input<typeof schema> = {}): Plugin => ({
  name: NAME,
  apply(swarm) {
    const { tasks: declared, verify } = parseOptions('taskList', schema, given)
    checkProgram(swarm, 'verify', verify)
    const nameOf = ownerNames(swarm)
    for (const { owner } of declared) if (owner) nameOf(owner)
    const checks = new Map<string | undefined, string | undefined>(
      keysOf(declared).map((key, index) => [key, declared[index]?.verify]),
    )
    let workspaces: Workspaces | undefined
    let open: { context: TaskContext; dispatcher: Dispatcher } | undefined
    let signal: AbortSignal | undefined
    const context = (): TaskContext => {
      if (open) return open.context
      throw new SwarmError('NOT_RUNNING', 'The task list opens when the team runs.')
    }

    const openBoard = (): Board => new Board(swarm.store(LOG, task, swarm.paths.tasks))
    const anyBoard = (): Board => open?.context.board ?? openBoard()

    swarm.provide(tasksService, {
      list: () => open?.context.board.all() ?? [],
      isBusy: (name) => open?.context.board.ownedBy(name).some(({ status }) => status === 'in_progress') ?? false,
      heldBy: (name) => {
        const held = open?.context.board.ownedBy(name).filter(({ status }) => status === 'in_progress') ?? []
        return held.find(({ id }) => open?.context.settling.has(id)) ?? held[0]
      },
      hasVerify: (id) => {
        const found = id ? context().board.get(id) : undefined
        return Boolean(found?.verify || checks.get(found?.declared) || verify)
      },
      verify: async (name) => void (verify && (await mustPass(swarm, name, 'The check', verify))),
      listCheck: verify,
      statusOf: (id) =>
        anyBoard()
          .all()
          .find((each) => each.id === id)?.status,
      markUndone({ id, subject }) {
        const board = anyBoard()
        // After `--fresh`, the id may be another task's.
        const found = board.all().find((each) => each.id === id && isSameText(each.subject, subject))
        if (found?.status !== 'completed') return
        board.change(id, { undone: true })
        open?.context.changed()
      },
      setWorkspaces: (provided) => void (workspaces = provided),
    })
    addTaskTools(swarm, context, (name) => open?.dispatcher.onClaim(name))
    swarm.instructions.add(({ isLead }) => (isLead ? leadingWithTasks(verify) : undefined))

    swarm.hooks.onMemberStart.tap(NAME, servePermit)
    swarm.hooks.onStart.tap(NAME, (team) => void (signal = team.signal))
    swarm.hooks.onRun.tap(NAME, async ({ isNew }) => {
      const board = openBoard()
      if (isNew && board.nextId > 1) board.retireFinished()
      addDeclared(board, declared, nameOf)
      const made: TaskContext = {
        swarm,
        board,
        workspaces,
        settling: new Set(),
        verifyOf: (each) => checks.get(each.declared) ?? verify,
        isEnding: () => signal?.aborted ?? false,
        changed() {
          swarm.emit({ type: 'plugin', plugin: NAME, data: 'changed' })
          if (!signal?.aborted) open?.dispatcher.dispatch()
        },
      }
      open = { context: made, dispatcher: createDispatcher(made) }
      for (const owner of new Set(board.all().flatMap((each) => each.owner ?? []))) await releaseIfGone(made, owner)
      open.dispatcher.dispatch()
    })
    swarm.hooks.onEvent.tap(NAME, (event) => {
      if (!open || signal?.aborted) return undefined
      if (event.type === 'turn_end') open.dispatcher.onTurnEnd(event.member)
      if (event.type === 'member_removed') return swarm.hold(releaseIfGone(open.context, event.member))
      if (event.type !== 'member_changed') return undefined
      const { name, state } = event.member
      open.dispatcher.onMember(event.member)
      if (state !== 'working' && state !== 'waiting') open.dispatcher.dispatch()
      return state === 'stopped' || state === 'failed' ? swarm.hold(releaseIfGone(open.context, name)) : undefined
    })
    swarm.hooks.onLeave.tap(NAME, ({ name }) => {
      const owned = context().board.ownedBy(name)
      if (owned.length > 0)
        throw new Error(`You still own ${owned.map(title).join(', ')}. Complete it, or give it back, first.`)
    })
    swarm.hooks.onQuiet.tap(NAME, (quiet) => ({ ...quiet, owed: [...quiet.owed, ...owedTasks(context())] }))
    swarm.status.add('Tasks', (member) => {
      const all = open?.context.board.all() ?? []
      if (all.length === 0) return undefined
      if (!member)
        return {
          text: countsOf(all),
          data: {
            total: all.length,
            completed: all.filter(({ status }) => status === 'completed').length,
            tasks: all.slice(-MAX_IN_STATUS).map((each) => ({ ...shown(each), description: undefined })),
          },
        }
      const own = context()
        .board.ownedBy(member.name)
        .filter(({ status }) => status === 'in_progress')
      return {
        text: [
          countsOf(all),
          listing(context(), all.filter(isOpen)),
          ...own.map((each) => `You are working on this. ${inFull(context(), each)}`),
        ].join('\n'),
      }
    })
  },
})

/** A commit's subject is on one line. */
const isSameText = (a: string, b: string): boolean => a.replace(/\s/g, '') === b.replace(/\s/g, '')

function ownerNames({ config, name: team }: Swarm): (owner: string) => string {
  const names = config.members.map(({ name }) => name)
  return (owner) => {
    const found = names.find((name) =>
      [name, `${name}@${team}`].some((each) => each.toLowerCase() === owner.toLowerCase()),
    )
    if (found) return found
    throw new SwarmError('CONFIG', `A task's owner, "${owner}", is no member. The config has: ${names.join(', ')}.`)
  }
}
