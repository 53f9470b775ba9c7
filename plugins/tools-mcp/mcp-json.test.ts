import { once } from 'node:events'
import { createServer } from 'node:http'
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js'
import { expect, onTestFinished, test } from 'vitest'
import { testTeam } from '../../testing/index.js'
import { schema } from './options.js'
import { createServer as connectTo } from './server.js'
import { expand } from './variables.js'

const expanded = (entry: object, env = {}) => expand(schema.parse({ servers: { a: entry } }).servers.a, env)

test('variables are filled in once, and an unset one is named', () => {
  const entry = {
    type: 'stdio',
    command: '${BIN:-node}',
    args: ['${A}', '$A', '${EMPTY:-x}', '${LATER}'],
    env: { K: '${A}' },
  }
  expect(expanded(entry, { A: '$&${B}', B: 'b', EMPTY: '' })).toMatchObject({
    options: { command: 'node', args: ['$&${B}', '$A', 'x', '${LATER}'], env: { K: '$&${B}' } },
    unsetInArgs: ['LATER'],
    problem: undefined,
  })
  expect(expanded({ type: 'http', url: '${BASE}/mcp', env: {} }).problem).toContain('BASE')
  expect(expanded({ url: '${BASE}/mcp' }, { BASE: 'nowhere' }).problem).toContain('`url` is wrong')
  expect(() => expanded({ type: 'http', command: 'node' })).toThrow('the others a `url`')
})

test('an sse entry reaches its server, with its headers', async () => {
  const mcp = new McpServer({ name: 'a', version: '1' })
  mcp.registerTool('hello', {}, () => ({ content: [{ type: 'text', text: 'Hi' }] }))
  const seen = new Set<unknown>()
  let transport: SSEServerTransport
  const http = createServer((request, response) => {
    seen.add(request.headers.authorization)
    if (request.method === 'GET') void mcp.connect((transport = new SSEServerTransport('/messages', response)))
    else void transport.handlePostMessage(request, response)
  }).listen(0, '127.0.0.1')
  onTestFinished(() => void http.close().closeAllConnections())
  await once(http, 'listening')
  const { options } = expanded(
    { type: 'sse', url: 'http://127.0.0.1:${PORT}/sse', headers: { Authorization: 'Bearer ${TOKEN}' } },
    { PORT: String(Object(http.address()).port), TOKEN: 'made-up' },
  )
  const team = await testTeam({})
  const server = connectTo({ ...team, system: { ...team.system, fetch } }, 'a', options)
  const { signal } = new AbortController()
  const [tool] = await server.start(signal)
  expect((await tool.run({}, { signal })).text).toBe('Hi')
  await server.close()
  expect([...seen]).toEqual(['Bearer made-up'])
})
