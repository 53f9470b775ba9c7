import { useEffect, useRef, useState } from 'preact/hooks'
import type { HistoryPart } from '../../../lib/view/shape.js'
import { read } from './host.js'
import { catchUp, prepend } from './join-items.js'

const CHECK_MS = 400
const STALE_MS = 3000

export interface History {
  /** Absent until the first page has come. */
  part?: HistoryPart
  error?: string
  isReadingEarlier: boolean
  readEarlier: () => void
}

/** The end of a member's history, read again soon after `stamp` changes, and now and then in case it did not. */
export function useHistory(name: string, stamp: string): History {
  const [{ part, error }, setState] = useState<{ part?: HistoryPart; error?: string }>({})
  const [isReadingEarlier, setReadingEarlier] = useState(false)
  const wanted = useRef({ stamp, earlier: false, wake: () => {} }).current
  wanted.stamp = stamp

  // One loop makes every read, so that no two of them race to change the list.
  useEffect(() => {
    const left = new AbortController()
    const page = (before?: number): Promise<HistoryPart> =>
      read(`members/${encodeURIComponent(name)}/history${before === undefined ? '' : `?before=${before}`}`, left.signal)
    let held: HistoryPart | undefined
    let last = { stamp: '', at: 0 }

    async function step(): Promise<void> {
      if (wanted.earlier && held?.before !== undefined) {
        try {
          held = prepend(await page(held.before), held)
        } finally {
          setReadingEarlier((wanted.earlier = false))
        }
      } else if (wanted.stamp !== last.stamp || Date.now() - last.at > STALE_MS) {
        last = { stamp: wanted.stamp, at: Date.now() }
        held = await catchUp(held, page)
      } else return
      setState({ part: held })
    }

    void (async () => {
      while (!left.signal.aborted) {
        await step().catch(({ message }: Error) => setState({ part: held, error: message }))
        await new Promise<void>((wake) => setTimeout((wanted.wake = wake), CHECK_MS))
      }
    })()
    return () => left.abort()
  }, [name])

  function readEarlier(): void {
    setReadingEarlier((wanted.earlier = true))
    wanted.wake()
  }
  return { part, error, isReadingEarlier, readEarlier }
}
