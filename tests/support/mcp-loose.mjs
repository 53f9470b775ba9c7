// An MCP server without the SDK, whose replies bend the protocol as many real ones do. Run it for stdio.
import { createInterface } from 'node:readline'

const content = [{ type: 'text', text: 'Made', annotations: null }]
export const REPLIES = {
  nulls: { result: { content, structuredContent: null, isError: null } },
  array: { result: { content: null, structuredContent: [1] } },
  novel: { result: { content: [...content, { type: 'video' }] } },
  both: { result: { content, _meta: null }, error: null },
  fails: { result: null, error: { code: 1, message: 'no such ticket' } },
}

export function replyTo(line) {
  const { id, method, params } = JSON.parse(line)
  const tools = Object.keys(REPLIES).map((name) => ({ name }))
  const hello = { protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo: { name: 's', version: '1' } }
  const reply = method === 'tools/call' ? REPLIES[params.name] : { result: method === 'initialize' ? hello : { tools } }
  return id === undefined ? '' : JSON.stringify({ jsonrpc: '2.0', id, ...reply })
}

if (process.argv[2] === 'stdio') for await (const line of createInterface(process.stdin)) console.log(replyTo(line))
