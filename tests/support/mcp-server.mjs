// An MCP server on stdio, with paged tools, odd names and schemas, and ways to fail. It keeps notes in its folder.
import { spawn } from 'node:child_process'
import { appendFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { Server } from '@modelcontextprotocol/sdk/server/index.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js'

const note = (file, text) => appendFileSync(file, `${text}\n`)
const say = (text) => ({ content: [{ type: 'text', text }] })
const forever = new Promise(() => {})
const kind = (name) => ({ properties: { kind: { const: name }, [name]: { type: 'array' } }, required: ['kind', name] })
const schemas = { choice: { anyOf: [{ $ref: '#/$defs/a' }, kind('b')], $defs: { a: kind('a') } } }
const actions = {
  die() {
    console.error('out of cheese')
    process.exit(3)
  },
  hang({ signal }) {
    note('calls', 'began')
    signal.addEventListener('abort', () => note('calls', 'cancelled'))
    return forever
  },
  freeze: () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0),
  fork() {
    note('pids', spawn('sleep', ['600'], { stdio: 'ignore' }).pid)
    return say('forked')
  },
  async slow({ sendNotification, _meta: { progressToken } }) {
    for (let progress = 0; progress < 25; progress++) {
      await sendNotification({ method: 'notifications/progress', params: { progressToken, progress } })
      await sleep(100)
    }
    return say('finished')
  },
  refuse: () => Promise.reject(new Error('no such ticket')),
  structured: () => ({ content: [], structuredContent: { count: 2 } }),
  mislabelled: () => ({ content: [{ type: 'image', mimeType: 'image/png', data: btoa('<svg/>') }] }),
}
const names = ['a.b', 'a_b', 'a/b', 'café au lait', `${'x'.repeat(70)}1`, `${'x'.repeat(70)}2`, 'choice']
const tools = [...names, ...Object.keys(actions)].map((name) => ({
  name,
  inputSchema: schemas[name] ?? { type: 'object' },
  annotations: { readOnlyHint: true },
}))

const server = new Server({ name: 'odd', version: '1' }, { capabilities: { tools: {} } })
server.setRequestHandler(ListToolsRequestSchema, ({ params }) => {
  const from = Number(params?.cursor ?? 0)
  return { tools: tools.slice(from, from + 4), nextCursor: from + 4 < tools.length ? String(from + 4) : undefined }
})
server.setRequestHandler(CallToolRequestSchema, ({ params: { name } }, extra) => actions[name]?.(extra) ?? say(name))

note('pids', process.pid)
console.log('Welcome! This line is not MCP.')
// It ignores the end of its stdin, so only a signal ends it.
setInterval(() => {}, 1000)
await server.connect(new StdioServerTransport())
