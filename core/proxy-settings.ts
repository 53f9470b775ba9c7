import { SwarmError } from './errors.js'
import type { Env } from './system.js'

export interface ProxySettings {
  httpProxy: string
  httpsProxy: string
  noProxy: string
}

export const PROXY_VARIABLES = ['http_proxy', 'HTTP_PROXY', 'https_proxy', 'HTTPS_PROXY']
const PROTOCOLS = ['http:', 'https:', 'socks5:']

/** Nothing if no proxy is set. Throws for a malformed address. */
export function proxySettings(env: Env): ProxySettings | undefined {
  const httpProxy = addressIn(env, 'http_proxy')
  const httpsProxy = addressIn(env, 'https_proxy')
  if (!httpProxy && !httpsProxy) return undefined
  return { httpProxy, httpsProxy, noProxy: (env.no_proxy || env.NO_PROXY || '').trim() }
}

function addressIn(env: Env, lowerCase: string): string {
  const name = env[lowerCase]?.trim() ? lowerCase : lowerCase.toUpperCase()
  const value = env[name]?.trim()
  if (!value) return ''
  const address = value.includes('://') ? value : `http://${value}`
  if (isProxyAddress(address)) return address
  // The value is not shown, since it may hold a password.
  throw new SwarmError(
    'CONFIG',
    `${name} is not a proxy's address. Write it as http://host:port or http://user:password@host:port, with the password percent-encoded.`,
  )
}

function isProxyAddress(address: string): boolean {
  if (!URL.canParse(address)) return false
  const { protocol, hostname, username, password, pathname, search, hash } = new URL(address)
  // A raw "/", "?" or "#" in a password would make the user's name the host.
  const isBare = !(pathname + search + hash).includes('@')
  return PROTOCOLS.includes(protocol) && hostname !== '' && isBare && decoded(`${username}:${password}`) !== undefined
}

function decoded(text: string): string | undefined {
  try {
    return decodeURIComponent(text)
  } catch {
    return undefined
  }
}

/** The proxies' passwords, as written and decoded. Malformed addresses count too. */
export const proxyPasswords = (env: Env): string[] =>
  PROXY_VARIABLES.flatMap((name) => {
    const password = /^[^:]*:(.+)@/.exec(env[name]?.trim().replace(/^\w+:\/\//, '') ?? '')?.[1]
    return password ? [password, decoded(password) ?? password] : []
  })

/** Takes a parsed URL's `hostname`. A connection to 0.0.0.0 or :: reaches this machine too, and OLLAMA_HOST often says that. */
export const isLoopback = (hostname: string): boolean =>
  /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|\[::ffff:7f[\da-f]{2}:[\da-f]+\])$/.test(hostname)
