import { createHash, randomBytes, timingSafeEqual } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import type { McpServer } from '@agentclientprotocol/sdk'
import { Server } from '@modelcontextprotocol/sdk/server/index.js'
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js'
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js'
import type { Lifetime, ToolInfo, ToolResult } from '../../core/index.js'
import { SERVER } from './settings.js'

/** `gone` aborts if the agent stops waiting for the result. */
type Call = (name: string, input: unknown, gone: AbortSignal) => Promise<ToolResult>

const digest = (text = ''): Buffer => createHash('sha256').update(text).digest()

/** Serves one member's tools on loopback. Each member has its own port and token, so none can act as another. */
export async function serveTools({ onClose }: Lifetime, tools: ToolInfo[], call: Call): Promise<McpServer> {
  const bearer = `Bearer ${randomBytes(24).toString('hex')}`

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    if (!timingSafeEqual(digest(request.headers.authorization), digest(bearer))) return response.writeHead(401).end()
    if (request.method !== 'POST') return response.writeHead(405, { allow: 'POST' }).end()
    const server = new Server({ name: SERVER, version: '1' }, { capabilities: { tools: {} } })
    server.setRequestHandler(ListToolsRequestSchema, () => ({
      tools: tools.map(({ name, description, inputSchema }) => ({
        name,
        description,
        inputSchema: { ...inputSchema, type: 'object' as const },
      })),
    }))
    server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal }) => {
      const { text, isError, images = [] } = await call(params.name, params.arguments, signal)
      const pictures = images.map(({ data, mediaType }) => ({ type: 'image' as const, data, mimeType: mediaType }))
      return { content: [{ type: 'text' as const, text }, ...pictures], isError }
    })
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined, enableJsonResponse: true })
    response.on('close', () => void server.close())
    await server.connect(transport)
    return transport.handleRequest(request, response)
  }

  const http = createServer((request, response) => void serve(request, response).catch(() => response.destroy()))
  await once(http.listen(0, '127.0.0.1'), 'listening')
  onClose(() => void http.close().closeAllConnections())
  const url = `http://127.0.0.1:${(http.address() as AddressInfo).port}/mcp`
  return { type: 'http', name: SERVER, url, headers: [{ name: 'Authorization', value: bearer }] }
}
