import { EventEmitter, once } from 'node:events'
import { HOST, LEAD, type Message, type Plugin, type Swarm, type Turn } from '../../core/index.js'

const NAME = 'lead-mcp'

/** The lead's turn, and its unread mail by id. */
export interface OpenTurn {
  turn: Turn
  unread: Map<string, Message>
}

/** Where the assistant sits: a lead whose turn stays open, and counts as idle between calls. */
export interface Seat {
  plugin: Plugin
  /** Emits `change` when a turn opens, mail arrives or the approval queue changes. */
  changes: EventEmitter
  /** Starts a turn if there is none, as after an interrupt. */
  open(swarm: Swarm, signal: AbortSignal): Promise<OpenTurn>
}

const isWakeUp = ({ from, data }: Message): boolean => from === HOST && data?.[NAME] === true

export function outsideLead(): Seat {
  const changes = new EventEmitter().setMaxListeners(0)
  let current: OpenTurn | undefined

  async function holdOpen(turn: Turn): Promise<string> {
    // Whoever made these calls has gone. Ending the turn records that they were not run.
    if (turn.openCalls.length > 0) return ''
    const unread = new Map<string, Message>()
    current = { turn, unread }
    changes.emit('change')
    function note(message: Message): boolean {
      if (isWakeUp(message)) return true
      unread.set(message.id, message)
      changes.emit('change')
      return false
    }
    for (;;) await turn.receive(note)
  }

  const plugin: Plugin = {
    name: NAME,
    apply(swarm) {
      swarm.agents.add({ name: NAME, callsModel: true, reportsUsage: false, create: () => ({ turn: holdOpen }) })
      // The assistant works in the user's own checkout, under its own client's rules.
      swarm.hooks.onSpawn.tap({ name: NAME, order: 'pre' }, (spec) =>
        spec.isLead ? { ...spec, agent: NAME, model: undefined, worktree: false, planModeRequired: false } : undefined,
      )
      // The assistant may be at work unseen, so its open work is no stall. It runs once all have listed theirs.
      swarm.hooks.onQuiet.tap({ name: NAME, order: 'post' }, (quiet) => ({
        ...quiet,
        owed: quiet.owed.filter(({ member }) => member !== LEAD),
      }))
      swarm.approvals.watch(() => changes.emit('change'))
    },
  }

  async function open(swarm: Swarm, signal: AbortSignal): Promise<OpenTurn> {
    const live = (): OpenTurn | undefined => (current?.turn.signal.aborted ? undefined : current)
    // Only mail starts a turn.
    if (!live()) await swarm.send({ to: LEAD, text: "The user's assistant leads, over MCP.", data: { [NAME]: true } })
    for (;;) {
      const opened = live()
      if (opened) return opened
      await once(changes, 'change', { signal })
    }
  }
  return { plugin, changes, open }
}
