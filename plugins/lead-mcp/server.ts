import { once } from 'node:events'
import type { Readable, Writable } from 'node:stream'
import { Server } from '@modelcontextprotocol/sdk/server/index.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import { CallToolRequestSchema, ListToolsRequestSchema, type CallToolResult } from '@modelcontextprotocol/sdk/types.js'
import { messageOf, type ToolResult } from '../../core/index.js'
import { openSession, type Project } from './session.js'
import { SERVER_INSTRUCTIONS } from './tools.js'

interface Serving {
  version: string
  input: Readable
  output: Writable
  signal: AbortSignal
}

/** Serves one MCP client until `signal` aborts. Resolves once its team has stopped. */
export async function serveLead(project: Project, { version, input, output, signal }: Serving): Promise<void> {
  const stopped = once(signal, 'abort')
  const session = openSession(project)
  const server = new Server(
    { name: 'swarmup', version },
    { capabilities: { tools: { listChanged: true } }, instructions: SERVER_INSTRUCTIONS },
  )
  server.setRequestHandler(ListToolsRequestSchema, async () => ({ tools: await session.tools() }))
  server.setRequestHandler(CallToolRequestSchema, async ({ params: { name, arguments: given = {} } }, call) => {
    const result = await session
      .call(name, given, call.signal)
      .catch((error: unknown): ToolResult => ({ text: messageOf(error), isError: true }))
    // Some plugins add their tools when the team starts, and the config may have changed.
    if (name === 'TeamCreate' && !result.isError) void server.sendToolListChanged().catch(() => {})
    return toMcp(result)
  })
  await server.connect(new StdioServerTransport(input, output))
  await stopped
  // Cancels the calls under way, so that none takes mail that nobody would read.
  await server.close()
  await session.close()
}

const toMcp = ({ text, images = [], isError = false }: ToolResult): CallToolResult => ({
  content: [
    { type: 'text', text },
    ...images.map(({ mediaType, data }) => ({ type: 'image' as const, mimeType: mediaType, data })),
  ],
  isError,
})
