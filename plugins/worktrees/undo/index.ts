import * as z from 'zod'
import { SwarmError, type Swarm } from '../../../core/index.js'
import { hostMethods } from '../../../lib/services/host-methods.js'
import type { Places } from '../../../lib/worktree-places.js'
import type { Landing } from '../landing.js'
import { UNDO_METHOD, undoStopped, type UndoOutcome } from './outcome.js'
import { takeOut } from './take-out.js'

const NAME = 'worktrees'

/** Serves `swarm undo`: in the host while the team runs, and otherwise in the verb's own process. */
export function serveUndo(swarm: Swarm, landing: Landing, places: Places, setup: string | undefined): void {
  const untold = () => swarm.store('worktrees-untold', z.object({ text: z.string() }))

  async function tellMembers(text: string): Promise<void> {
    // A member that has stopped reads no mail.
    await Promise.allSettled(swarm.members.list().map(({ name: to }) => swarm.send({ to, text, delivery: 'silent' })))
  }

  async function undo(name: string, signal: AbortSignal, tell: (text: string) => Promise<void>): Promise<UndoOutcome> {
    try {
      const text = await landing.onAll((team) => takeOut({ swarm, places, team, setup, signal, tell }, name))
      return { isUndone: true, text }
    } catch (error) {
      if (error instanceof SwarmError && error.code === 'NOT_UNDONE') return { isUndone: false, text: error.message }
      throw error
    }
  }

  swarm.provide(undoStopped, (name, signal) => undo(name, signal, async (text) => untold().append({ text })))
  swarm.hooks.onStart.tap(NAME, ({ signal }) => {
    function tell(text: string): Promise<void> {
      swarm.emit({ type: 'notice', level: 'info', text })
      return tellMembers(text)
    }
    const params = z.object({ name: z.string() })
    swarm.use(hostMethods)?.add(UNDO_METHOD, params, ({ name }) => swarm.hold(undo(name, signal, tell)))
  })
  swarm.hooks.onRun.tap(NAME, async () => {
    const news = [...untold().read()]
    for (const { text } of news) await tellMembers(text)
    if (news.length > 0) untold().replace([])
  })
}
