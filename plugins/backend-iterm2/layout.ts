import { SwarmError } from '../../core/index.js'
import type { Pane } from '../../lib/pane/index.js'
import type { RunScript } from './osascript.js'

const PANES_PER_TAB = 4

/** Opens panes beside the user's session, or without one in a new window, and then in more tabs. */
export function createLayout(run: RunScript, user?: string): (name: string, command: string) => Promise<Pane> {
  const besideUser: string[] = []
  const tabs = [besideUser]
  return async (name, command) => {
    const tab = tabs.find((ids) => ids.length < PANES_PER_TAB && (ids.length > 0 || (user && ids === besideUser))) ?? []
    // The second pane goes under the first, and the next two beside those, which makes a square.
    const beside = tab.slice(-2).map((id) => ({ id, isVertical: tab.length > 1 }))
    if (user && tab === besideUser && tab.length === 0) beside.push({ id: user, isVertical: true })
    const near = [...(user ? [user] : []), ...tabs.flat()]
    const { id, isSplit } = await run({ verb: 'open', name, command, beside, near })
    if (!id) throw new SwarmError('ITERM2', `iTerm2 opened no pane for ${name}. Try again, or use the tmux backend.`)
    const ids = isSplit ? tab : []
    ids.push(id)
    // A tab that could not be split is tried last from now on.
    if (!isSplit) tabs.unshift(ids)
    return {
      async close() {
        if (!ids.includes(id)) return
        ids.splice(ids.indexOf(id), 1)
        // If iTerm2 has quit, the pane went with it, and otherwise its program has already ended.
        await run({ verb: 'close', id }).catch(() => {})
      },
    }
  }
}
