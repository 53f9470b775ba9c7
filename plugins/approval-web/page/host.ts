import { useEffect, useState } from 'preact/hooks'
import type { TeamView } from '../../../lib/view/shape.js'
import type { LastReplies } from '../view.js'

/** `slow` is a host that takes calls and does not answer them, as a paused one does. */
export type Link = 'live' | 'slow' | 'lost'

type Update = TeamView & { version: number; last?: LastReplies }

const POLL_MS = 250
const RETRY_MS = 1000
const SLOW_MS = 2500
const POST_LIMIT_MS = 8000
const READ_LIMIT_MS = 30_000
const UNREACHABLE = 'The team cannot be reached.'
const ENDED = 'The run has ended and its host is gone. `swarm web` serves all of it from disk.'
const SILENT = 'The host does not answer. It may be paused or very busy.'

const token = new URLSearchParams(location.search).get('token') ?? ''
const urlOf = (path: string): string => `/api/${path}${path.includes('?') ? '&' : '?'}token=${token}`
const tab = crypto.randomUUID()

let last: LastReplies | undefined
const ending = new EventTarget()

/** A host that is ending waits for its open tabs, until each says this. */
const sayDone = (): void => void fetch(urlOf(`tabs/${tab}/done`), { method: 'POST', keepalive: true }).catch(() => {})

async function ask<Reply>(path: string, init: RequestInit, limitMs: number): Promise<Reply> {
  if (last) {
    const kept = last[path.startsWith('report?') ? 'report' : path]
    if (kept) return kept as Reply
    throw new Error(ENDED)
  }
  const limit = AbortSignal.timeout(limitMs)
  const signal = AbortSignal.any([limit, init.signal ?? limit])
  const fail = (): never => {
    if (!limit.aborted) throw new Error(UNREACHABLE)
    throw new Error(init.body ? `${SILENT} If it wakes, it may still act on this.` : SILENT, { cause: 'slow' })
  }
  const response = await fetch(urlOf(path), { ...init, signal }).catch(fail)
  const reply = await response.json().catch(fail)
  if (!response.ok) throw new Error(reply.error)
  return reply
}

export const post = <Reply>(path: string, body: unknown = {}): Promise<Reply> =>
  ask(path, { method: 'POST', body: JSON.stringify(body) }, POST_LIMIT_MS)

export const read = <Reply>(path: string, signal?: AbortSignal): Promise<Reply> => ask(path, { signal }, READ_LIMIT_MS)

/** Runs `step` until the returned function is called. Each run says how long to wait for the next, if there is one. */
function repeat(step: (signal: AbortSignal) => Promise<number | undefined>): () => void {
  const left = new AbortController()
  let timer: number | undefined
  async function run(): Promise<void> {
    const waitMs = await step(left.signal)
    if (waitMs !== undefined && !left.signal.aborted) timer = setTimeout(run, waitMs)
  }
  void run()
  return () => {
    left.abort()
    clearTimeout(timer)
  }
}

/** Reads a path, and again `everyMs` after each reply. When a read fails, the last good reply to that path stays. */
export function useRead<Reply>(path: string, everyMs?: number): { reply?: Reply; error?: string } {
  const [state, setState] = useState<{ path?: string; reply?: Reply; error?: string }>({})
  const [hasEnded, setEnded] = useState(false)
  // What is read once, such as a task's diff, stays as it is.
  const isDue = hasEnded && (everyMs !== undefined || last?.[path] !== undefined)
  useEffect(() => {
    const onEnd = (): void => setEnded(true)
    ending.addEventListener('end', onEnd)
    return () => ending.removeEventListener('end', onEnd)
  }, [])
  const route = path.split('?')[0]
  useEffect(
    () =>
      repeat(async (signal) => {
        const next = await read<Reply>(path, signal).then(
          (reply) => ({ reply }),
          (error: Error) => ({ error: error.message }),
        )
        if (!signal.aborted) setState((old) => ({ reply: old.path === path ? old.reply : undefined, path, ...next }))
        return last ? undefined : everyMs
      }),
    [path, everyMs, isDue],
  )
  // While only the query changes, as when a filter is typed, the old reply shows until the new one comes.
  return state.path?.split('?')[0] === route ? state : {}
}

/** Polls, since a browser gives one server six connections, and a stream would keep one for each tab. */
export function useView(): { view?: TeamView; link: Link } {
  const [view, setView] = useState<TeamView>()
  const [link, setLink] = useState<Link>('live')
  useEffect(() => {
    let since = 0
    addEventListener('pagehide', sayDone)
    return repeat(async (signal) => {
      const slow = setTimeout(setLink, SLOW_MS, 'slow')
      try {
        const { version, last: replies, ...changed } = await read<Update>(`team?since=${since}&tab=${tab}`, signal)
        since = version
        if (Object.keys(changed).length > 0) setView((old) => ({ ...old, ...changed }))
        setLink(replies ? 'lost' : 'live')
        if (!replies) return POLL_MS
        last = replies
        ending.dispatchEvent(new Event('end'))
        sayDone()
        return undefined
      } catch (error) {
        setLink((error as Error).cause === 'slow' ? 'slow' : 'lost')
        return RETRY_MS
      } finally {
        clearTimeout(slow)
      }
    })
  }, [])
  return { view, link }
}
