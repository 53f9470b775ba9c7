import { setTimeout } from 'node:timers/promises'
import type { SSEStreamingApi } from 'hono/streaming'
import { messageOf, type Swarm } from '../../core/index.js'
import { feedItem } from '../../lib/feed/index.js'
import { watchView } from '../../lib/view/index.js'
import { trackChanges } from './changes.js'
import { clip } from './text.js'

const UPDATE_MS = 200
const MAX_FEED = 200
const MAX_FEED_CHARS = 2000

interface FeedLine {
  number: number
  at: number
  member?: string
  text: string
  tone?: string
}

/** The view as server-sent events, for programs. Its feed is this host's alone, as numbered lines of plain text. */
export function viewStream(swarm: Swarm): (stream: SSEStreamingApi) => Promise<void> {
  const { redact } = swarm.secrets
  const watch = watchView(swarm)
  const feed: FeedLine[] = []
  swarm.hooks.onEvent.tap('approval-web', (event) => {
    const item = event.type !== 'text_delta' && feedItem(event, redact)
    if (!item) return
    const line = { ...item, text: clip(redact, item.text, MAX_FEED_CHARS), at: event.at, number: watch.version() }
    if (feed.push(line) > MAX_FEED) feed.shift()
  })
  const changesSince = trackChanges({ version: watch.version, view: () => ({ ...watch.view(), feed }), redact })

  // Nothing is queued for a reader: when it has taken one update, the next is made from the state of that moment.
  return async (stream) => {
    const reader = new AbortController()
    const { signal } = reader
    stream.onAbort(() => reader.abort())
    try {
      for (let since = 0; ;) {
        const seen = watch.version()
        const { version, fields } = changesSince(since)
        since = version
        if (fields.length > 0) await stream.writeSSE({ data: `{${fields.join()}}` })
        await setTimeout(UPDATE_MS, undefined, { signal })
        await watch.changed(seen, signal)
      }
    } catch (error) {
      if (!signal.aborted)
        swarm.emit({ type: 'notice', level: 'warning', text: `The page lost its updates: ${messageOf(error)}` })
    }
  }
}
