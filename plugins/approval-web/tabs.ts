import { EventEmitter, once } from 'node:events'
import { waitAtMost } from '../../lib/wait-at-most.js'

// A browser slows a hidden tab to one poll a second.
const OPEN_MS = 3000

export interface Tabs {
  /** Notes that a tab has had a reply. */
  served(tab: string): void
  /** Notes that it needs no more: it has closed, or has the team's last view. */
  done(tab: string): void
  anyOpen(): boolean
  /** Resolves when every open tab is done, or has been silent for so long that it must have gone. */
  allDone(): Promise<void>
}

/** Knows which tabs are open, by when each last polled. */
export function trackTabs(): Tabs {
  const lastSeen = new Map<string, number>()
  const events = new EventEmitter()

  function anyOpen(): boolean {
    for (const [tab, at] of lastSeen) if (performance.now() - at > OPEN_MS) lastSeen.delete(tab)
    return lastSeen.size > 0
  }

  return {
    anyOpen,
    served(tab) {
      anyOpen()
      lastSeen.set(tab, performance.now())
    },
    done(tab) {
      lastSeen.delete(tab)
      if (lastSeen.size === 0) events.emit('none')
    },
    async allDone() {
      if (anyOpen())
        await waitAtMost(Math.max(...lastSeen.values()) + OPEN_MS - performance.now(), once(events, 'none'))
    },
  }
}
