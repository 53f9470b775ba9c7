import type { Dispatcher } from 'undici'
import { SwarmError } from '../core/errors.js'
import type { Env } from '../core/system.js'
import { isLoopback, proxySettings } from '../core/proxy-settings.js'

type Route = Pick<Dispatcher, 'dispatch'>

// Where Node's fetch keeps its dispatcher, or the one that the program has set.
const GLOBAL_DISPATCHER = Symbol.for('undici.globalDispatcher.1')

/**
 * Node's fetch, through the proxies that `env` names at the time of the call.
 * It has none of Node's 300 s limits on silence, so each caller sets a bound of its own.
 */
export function createFetch(env: Env, base: typeof fetch = (input, init) => fetch(input, init)): typeof fetch {
  const agents = new Map<string, Route>()

  async function routeTo(origin: string | URL): Promise<Route> {
    const settings = isLoopback(new URL(origin).hostname) ? undefined : proxySettings(env)
    if (!settings) return Reflect.get(globalThis, GLOBAL_DISPATCHER)
    // Imported first, undici would install a global dispatcher. By now Node's fetch has its own there.
    const { EnvHttpProxyAgent } = await import('undici')
    const key = JSON.stringify(settings)
    // Proxies commonly allow tunnels to port 443 alone, so plain HTTP is forwarded.
    const agent = agents.get(key) ?? new EnvHttpProxyAgent({ ...settings, proxyTunnel: false })
    agents.set(key, agent)
    return agent
  }

  // The route is chosen here, so that each hop of a redirect gets its own.
  const dispatcher: Route = {
    dispatch(request, handler) {
      routeTo(request.origin ?? '')
        .then((route) => route.dispatch({ ...request, headersTimeout: 0, bodyTimeout: 0 }, handler))
        .catch((error: Error) => handler.onError?.(error))
      return true
    },
  }
  return (input, init) =>
    base(input, { ...init, dispatcher: init?.dispatcher ?? dispatcher } as RequestInit).catch((error: unknown) => {
      throw explained(error)
    })
}

/** Fetch says only "fetch failed", and a refused tunnel reads as a cancelled request. */
function explained(error: unknown): unknown {
  for (let cause = error; cause instanceof Error; cause = cause.cause) {
    if (cause instanceof SwarmError) return cause
    const status = Number(/^Proxy (?:response|Authentication Required) \((\d+)\)/.exec(cause.message)?.[1])
    if (!status) continue
    const text = `The proxy answered HTTP ${status}.`
    if (status === 407) return new SwarmError('CONFIG', `${text} Check the user and password in its address.`)
    if (status === 403) return new SwarmError('CONFIG', `${text} Have it allow this host, or add the host to NO_PROXY.`)
    // It may pass, so it keeps the shape of a failed connection.
    return new TypeError('fetch failed', { cause: new Error(text) })
  }
  return error
}
