import { useEffect, useState } from 'preact/hooks'
import type { View } from '../view.js'

const token = new URLSearchParams(location.search).get('token') ?? ''
const urlOf = (path: string): string => `/api/${path}${path.includes('?') ? '&' : '?'}token=${token}`

async function ask<Reply>(path: string, init: RequestInit): Promise<Reply> {
  const response = await fetch(urlOf(path), init).catch(() => undefined)
  if (!response || response.status === 401) throw new Error('The team cannot be reached.')
  const reply = await response.json()
  if (!response.ok) throw new Error(reply.error)
  return reply
}

export const post = <Reply>(path: string, body: unknown): Promise<Reply> =>
  ask(path, { method: 'POST', body: JSON.stringify(body) })

/** Reads a path, and again `everyMs` after each reply. */
export function useRead<Reply>(path: string, everyMs?: number): { reply?: Reply; error?: string } {
  const [state, setState] = useState<{ reply?: Reply; error?: string }>({})
  useEffect(() => {
    const left = new AbortController()
    let timer: number | undefined
    async function read(): Promise<void> {
      const next = await ask<Reply>(path, { signal: left.signal }).then(
        (reply) => ({ reply }),
        (error: Error) => ({ error: error.message }),
      )
      if (left.signal.aborted) return
      setState(next)
      if (everyMs) timer = setTimeout(read, everyMs)
    }
    void read()
    return () => {
      left.abort()
      clearTimeout(timer)
    }
  }, [path, everyMs])
  return state
}

export function useView(): { view?: View; isLost: boolean } {
  const [view, setView] = useState<View>()
  const [isLost, setLost] = useState(false)
  useEffect(() => {
    const source = new EventSource(urlOf('view'))
    source.addEventListener('error', () => setLost(true))
    source.addEventListener('message', ({ data }) => {
      setLost(false)
      setView((old) => ({ ...old, ...JSON.parse(data) }))
    })
    return () => source.close()
  }, [])
  return { view, isLost }
}
