import { messageOf, SwarmError } from '../../core/index.js'
import { keyHeaders } from './built-in.js'
import type { Server } from './providers.js'

export interface Answer {
  status: number
  text: string
  /** Undefined unless the server agreed, and sent JSON. */
  json?: unknown
}

/** Asks for a path under the server's address. With a body, it is a POST. */
export type Ask = (path: string, body?: object) => Promise<Answer>

/** Asks with the key and headers of a model call. Throws, with the fix, if the key is refused or nothing answers. */
export const askerFor =
  (server: Server, signal: AbortSignal): Ask =>
  async (path, body) => {
    const { name, baseURL, apiKey, headers: own = {}, fetch } = server.connection
    const headers = new Headers(apiKey ? keyHeaders(server.provider, apiKey) : {})
    if (name === 'anthropic') headers.set('anthropic-version', '2023-06-01')
    if (body) headers.set('content-type', 'application/json')
    for (const [header, value] of Object.entries(own)) headers.set(header, value)
    let answer: Answer
    try {
      const response = await fetch(new URL(path, baseURL.replace(/\/*$/, '/')).href, {
        method: body ? 'POST' : 'GET',
        headers: Object.fromEntries(headers),
        body: body && JSON.stringify(body),
        signal,
      })
      const text = await response.text()
      answer = { status: response.status, text, json: response.ok ? parse(text) : undefined }
    } catch (cause) {
      throw cause instanceof SwarmError ? cause : new Error(`${baseURL} ${whyUnreached(cause, name)}`, { cause })
    }
    if (!isKeyRefused(answer)) return answer
    const fix = apiKey
      ? `refused the key from ${server.keySource}. Give it a valid one`
      : `wants a key. Set ${server.keySource}`
    throw new Error(`${baseURL} ${fix}.\nIt said: ${answer.text}`)
  }

function parse(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

// Google refuses a key with a 400. An OpenAI key may be good for calls, and lack only the scope to list.
const isKeyRefused = ({ status, text }: Answer): boolean =>
  !/missing scopes/i.test(text) && (status === 401 || ([400, 403].includes(status) && /api.?key/i.test(text)))

function whyUnreached(error: unknown, provider: string): string {
  let root = error
  while (root instanceof Error && root.cause) root = root.cause
  const code = String(Reflect.get(Object(root), 'code'))
  const said = messageOf(root).trim() || code
  if (/CERT_HAS_EXPIRED|CERT_NOT_YET_VALID|ALTNAME/.test(code))
    return `has a certificate that is not valid: ${said}. Check the address, and this machine's clock.`
  if (/CERT|UNABLE_TO_VERIFY|UNABLE_TO_GET_ISSUER/.test(code))
    return `has a certificate that Node does not trust: ${said}.\nIf your company signs it, set NODE_EXTRA_CA_CERTS to the PEM file of its authority. Set it in the shell: Node reads it before any .env.`
  if (code === 'ECONNREFUSED')
    return `is not running: ${said}. ${provider === 'ollama' ? 'Start it with `ollama serve`, or set OLLAMA_HOST.' : 'Start the server, or correct its address.'}`
  return `does not answer: ${said}. Check the address, and HTTPS_PROXY if your network needs a proxy.`
}
