import { messageOf, SwarmError, type Swarm } from '../../core/index.js'
import { keyHeaders, type Connection, type Provider } from './built-in.js'

export type KeyFunction = () => string | Promise<string>

interface Parts {
  provider: Provider
  keySource: string
  secrets: Swarm['secrets']
  send: typeof fetch
}

// Provider packages take only a fixed key. They get this one, and no request leaves with it.
const STAND_IN = 'key-from-a-function'

/** Sends each request with the function's key. A 401 gets one more try, if the function then has another key. */
export function fetchWithKey(
  getKey: KeyFunction,
  { provider, keySource, secrets, send }: Parts,
): Pick<Connection, 'apiKey' | 'fetch'> {
  let current: Promise<string> | undefined

  async function ask(): Promise<string> {
    let given: unknown
    try {
      given = await getKey()
    } catch (cause) {
      throw new SwarmError('CONFIG', `The function at ${keySource} failed: ${messageOf(cause)}`, { cause })
    }
    const key = typeof given === 'string' ? given.trim() : ''
    secrets.add(key)
    if (/^[ -~]+$/.test(key)) return key
    throw new SwarmError('CONFIG', `The function at ${keySource} must return the key alone, as one line of text.`)
  }

  // Of all the requests that one key failed, only the first makes the function run again.
  function forget(asked: Promise<string>): void {
    if (current === asked) current = undefined
  }

  async function take(signal: AbortSignal | null | undefined): Promise<{ key: string; asked: Promise<string> }> {
    signal?.throwIfAborted()
    const asked = (current ??= ask())
    try {
      return { key: await untilAborted(asked, signal), asked }
    } catch (error) {
      forget(asked)
      throw error
    }
  }

  async function sendWith(key: string, ...[url, init]: Parameters<typeof fetch>): Promise<Response> {
    const headers = new Headers(init?.headers)
    for (const [name, value] of Object.entries(keyHeaders(provider, key))) headers.set(name, value)
    const response = await send(url, { ...init, headers: Object.fromEntries(headers) })
    // A refusal may quote the key, and the host that stores it does not know a pane's key.
    return response.status < 400 ? response : new Response(secrets.redact(await response.text()), response)
  }

  return {
    apiKey: STAND_IN,
    async fetch(url, init) {
      const { key, asked } = await take(init?.signal)
      const response = await sendWith(key, url, init)
      if (response.status !== 401) return response
      forget(asked)
      const next = await take(init?.signal)
      return next.key === key ? response : sendWith(next.key, url, init)
    },
  }
}

function untilAborted<T>(work: Promise<T>, signal: AbortSignal | null | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal?.reason)
    signal?.addEventListener('abort', abort)
    work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', abort))
  })
}
