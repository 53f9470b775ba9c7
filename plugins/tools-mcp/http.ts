import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js'
import { StreamableHTTPClientTransport, StreamableHTTPError } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import { messageOf, printable, type Swarm } from '../../core/index.js'
import type { Link } from './link.js'
import { definedOf, type ServerOptions } from './options.js'
import { tidyResponse } from './reply.js'

const GOODBYE_MS = 1000

export function httpLink({ system, secrets }: Swarm, { type, url = '', headers }: ServerOptions): Link {
  const address = new URL(url)
  const transport = new (type === 'sse' ? SSEClientTransport : StreamableHTTPClientTransport)(address, {
    requestInit: { headers: definedOf(headers) },
    fetch: async (...request) => tidyResponse(await system.fetch(...request)),
  })
  return {
    transport,
    // The rest of a URL may hold a key.
    fix: `Check that it runs at ${address.origin}, that \`url\` is its ${type === 'sse' ? 'SSE' : 'Streamable HTTP'} endpoint, and that \`headers\` has the credentials that it needs.`,
    explain(error) {
      const status = error instanceof StreamableHTTPError && Number(error.code) > 0 ? `HTTP ${error.code}. ` : ''
      const cause = error instanceof Error && error.cause ? `: ${messageOf(error.cause)}` : ''
      return `${printable(secrets.redact(status + messageOf(error) + cause))
        .slice(0, 500)
        .trim()}.`
    },
    async end() {
      const timer = setTimeout(() => void transport.close(), GOODBYE_MS)
      if ('terminateSession' in transport) await transport.terminateSession().catch(() => {})
      clearTimeout(timer)
      await transport.close()
    },
  }
}

/** The protocol's answer to a session that the server no longer has. The request was not carried out. */
export const isSessionOver = (error: unknown): boolean => error instanceof StreamableHTTPError && error.code === 404
