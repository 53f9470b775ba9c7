import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { execa } from 'execa'
import { call } from 'swarmup/testing'
import { expect, onTestFinished, test } from 'vitest'
import { REPLIES, replyTo } from '../../tests/support/mcp-loose.mjs'
import { serve } from '../../tests/support/model-server.js'
import { needs, PROGRAMS } from '../../tests/support/needs.js'
import { createProject, isAlive, KEY, REPO, until } from '../../tests/support/project.js'

const node = (...args) => ({ command: process.execPath, args })
const reference = (name) => join(PROGRAMS, `@modelcontextprotocol/server-${name}/dist/index.js`)
const odd = node(join(REPO, 'tests/support/mcp-server.mjs'))
const use = (tool, input = {}) => call(`mcp__s__${tool}`, input)
const pidsOf = (project) => project.read('pids').trim().split('\n')

/** A team whose lead may use the server `s`. */
const projectWith = (server, lead = [], { rules = { allow: ['mcp__s'] }, ...more } = {}) =>
  createProject({
    scripts: { lead },
    plugins: [
      `p.mcpTools(${JSON.stringify({ servers: { s: server } })})`,
      `p.permissionRules(${JSON.stringify(rules)})`,
    ],
    ...more,
  })

async function resultsOf(project) {
  expect(await project.up('Go')).toMatchObject({ status: 'done' })
  return project.model.results('lead')
}

// The reference server would listen on every interface, and does not tell which port it got.
const ON_LOOPBACK = `import { Server } from 'node:net'
const { listen } = Server.prototype
Server.prototype.listen = function (port) { return listen.call(this, +port, '127.0.0.1', () => process.send(this.address().port)) }`

async function httpServer(port = 0) {
  const args = ['--import', `data:text/javascript,${encodeURIComponent(ON_LOOPBACK)}`, reference('everything')]
  const how = { env: { PORT: String(port) }, extendEnv: false, ipc: true, reject: false }
  const child = execa(process.execPath, [...args, 'streamableHttp'], how)
  const kill = async () => {
    child.kill('SIGKILL')
    await child
  }
  onTestFinished(kill)
  return { port: await child.getOneMessage(), kill }
}

test.for(['stdio', 'HTTP'])('text, images, resources and errors reach the model over %s', async (kind, context) => {
  needs(context, 'tests/programs')
  const server =
    kind === 'stdio' ? node(reference('everything')) : { url: `http://127.0.0.1:${(await httpServer()).port}/mcp` }
  const project = await projectWith(server, [
    use('get-sum', { a: 2, b: 3 }),
    use('get-tiny-image'),
    use('get-resource-reference', { resourceType: 'Blob' }),
    use('get-resource-links', { count: 1 }),
    use('get-sum', { a: 'two' }),
  ])

  const [sum, image, resource, link, error] = await resultsOf(project)

  expect(sum).toContain('is 5')
  expect(image).toContain('[An image of')
  expect(JSON.stringify(project.model.bodies.at(-1).messages)).toContain('data:image/png;base64,iVBOR')
  expect(resource).toMatch(/\[Resource demo:.*\]\nResource 1/)
  expect(link).toContain('[Link to')
  expect(error).toContain('Invalid arguments')
})

test('a server works in the project, and its read-only hint spares no question', async (context) => {
  needs(context, 'tests/programs')
  const steps = [use('write_file', { path: 'a.txt', content: 'hello' }), use('read_text_file', { path: 'a.txt' })]
  const project = await projectWith(node(reference('filesystem'), '.'), steps, {
    rules: { allow: ['mcp__s__write_file'] },
  })

  await project.up('Go')

  expect(project.read('a.txt')).toBe('hello')
  expect(project.model.results('lead')[1]).toContain('Not allowed')
})

test('a server gets only the keys in its env, and those stay out of results', async (context) => {
  needs(context, 'tests/programs')
  const env = { GIVEN: KEY, OWN_TOKEN: 'made-up-token-0002' }
  const [seen] = await resultsOf(await projectWith({ ...node(reference('everything')), env }, [use('get-env')]))

  expect(JSON.parse(seen)).toMatchObject({ GIVEN: '[redacted]', OWN_TOKEN: '[redacted]', LANG: 'C.UTF-8' })
  expect(seen).not.toContain('TEST_KEY')
})

test('every page of tools gets valid names and schemas, and calls reach the right tool', async () => {
  const tools = () =>
    project.model.bodies[0].tools.map((tool) => tool.function).filter(({ name }) => name.startsWith('mcp__'))
  const steps = [0, 1, 2, 3, 4, 5].map((index) => () => call(tools()[index].name, {}))
  const project = await projectWith(odd, [...steps, use('structured'), use('mislabelled'), use('refuse')])

  expect(await resultsOf(project)).toEqual([
    'a.b',
    'a_b',
    'a/b',
    'café au lait',
    `${'x'.repeat(70)}1`,
    `${'x'.repeat(70)}2`,
    '{"count":2}',
    expect.stringContaining('6 bytes of image/png are left out'),
    expect.stringContaining('no such ticket'),
  ])
  for (const { name } of tools()) expect(name).toMatch(/^[\w-]{1,64}$/)
  expect(tools()[1].name).toBe('mcp__s__a_b')
  expect(tools()[6].parameters).not.toHaveProperty('anyOf')
  expect(tools()[6].parameters).toMatchObject({
    type: 'object',
    properties: { a: { items: {} }, b: {} },
    required: ['kind'],
  })
})

test.for(['stdio', 'application/json', 'text/event-stream'])(
  'nulls and odd content over %s fail no call',
  async (type) => {
    async function answer(request, response) {
      if (request.method !== 'POST') return response.writeHead(405).end()
      const reply = replyTo(await text(request))
      if (!reply) return response.writeHead(202).end()
      response
        .writeHead(200, { 'content-type': type })
        .end(type === 'application/json' ? reply : `data: ${reply}\r\n\r\n`)
    }
    const server =
      type === 'stdio' ? node(join(REPO, 'tests/support/mcp-loose.mjs'), type) : { url: await serve(answer) }
    const steps = Object.keys(REPLIES).map((tool) => use(tool))

    expect(await resultsOf(await projectWith(server, steps))).toEqual([
      'Made',
      '[1]',
      'Made\n[Content of an unknown form is left out.]',
      'Made',
      expect.stringContaining('no such ticket'),
    ])
  },
)

test('a server that dies or freezes gives an error, and the next call starts it again', async () => {
  const steps = ['fork', 'die', 'slow', 'freeze', 'a_b'].map((tool) => use(tool))
  const project = await projectWith({ ...odd, timeoutMs: 1500 }, steps)

  const [, died, slow, froze, last] = await resultsOf(project)

  expect(died).toMatch(/exited with code 3.*out of cheese.*starts it again/s)
  expect(slow).toBe('finished')
  expect(froze).toContain('silent for 1500 ms')
  expect(last).toBe('a_b')
  expect(pidsOf(project).map(isAlive)).toEqual([false, false, false, false])
})

test('an HTTP server that dies during a call gives an error, and is used again once it is back', async (context) => {
  needs(context, 'tests/programs')
  const { port, kill } = await httpServer()
  const project = await projectWith({ url: `http://127.0.0.1:${port}/mcp` }, [
    () => {
      setTimeout(kill, 500)
      return use('trigger-long-running-operation', { duration: 600, steps: 1 })
    },
    async () => {
      await httpServer(port)
      return use('echo', { message: 'back' })
    },
  ])

  expect(await resultsOf(project)).toEqual([expect.stringContaining('was lost'), 'Echo: back'])
})

test('an interrupt cancels the call, and kill -9 of the host ends the server and its children', async () => {
  const interrupter = `{ name: 'interrupter', apply: (swarm) => void process.on('SIGUSR2', () => swarm.members.interrupt('team-lead')) }`
  const project = await createProject({
    mode: 'bypassPermissions',
    scripts: { lead: [use('fork'), use('hang')] },
    plugins: [`p.mcpTools(${JSON.stringify({ servers: { s: odd } })})`, interrupter],
  })
  const host = project.start(['up', '--stay', 'Go'])
  await until(() => project.read('calls'))

  process.kill(host.pid, 'SIGUSR2')
  await until(() => project.read('calls') === 'began\ncancelled\n')
  expect((await project.swarm('status')).all).toContain('idle')
  expect(pidsOf(project).map(isAlive)).toEqual([true, true])
  host.kill('SIGKILL')

  await until(() => !pidsOf(project).some(isAlive))
})

test.each([
  ['is not installed', { command: 'no-such-server' }, /code 127.*not found.*Check that no-such-server is installed/s],
  ['exits', node('-e', 'console.error("set DB_URL"); process.exit(2)'), /code 2.*set DB_URL/s],
  [
    'prints junk and hangs',
    { command: 'sh', args: ['-c', 'echo Usage; sleep 600'], startTimeoutMs: 1000 },
    /within 1000 ms.*not MCP: Usage/s,
  ],
  ['has two addresses', { command: 'a', url: 'http://127.0.0.1/' }, /Give either/],
])('a server that %s keeps the team from starting, and says why', async (_, server, why) => {
  const { exitCode, all } = await (await projectWith(server)).swarm('up', 'Go')

  expect(all).toMatch(why)
  expect(exitCode).not.toBe(0)
})

test('doctor starts each server, and reports a refusal without the key', async () => {
  const url = await serve((request, response) =>
    response.writeHead(401).end(`Unknown: ${request.headers.authorization}`),
  )
  const servers = { odd, web: { url, headers: { Authorization: 'Bearer made-up-token-0003' } } }
  const project = await createProject({ plugins: [`p.mcpTools(${JSON.stringify({ servers })})`] })

  expect((await project.json('doctor')).filter(({ check }) => check === 'mcp')).toMatchObject([
    { status: 'ok', text: expect.stringContaining('mcp__odd__die') },
    { status: 'problem', text: expect.stringMatching(/HTTP 401.*Bearer \[redacted\].*`headers`/s) },
  ])
  expect(pidsOf(project).map(isAlive)).toEqual([false])
})

test('policy check and replay start no server', async () => {
  const project = await projectWith(odd, [use('a_b')], { rules: { allow: ['mcp__s__a_b'] } })
  await project.up('Go')
  project.configure({ plugins: [`p.mcpTools(${JSON.stringify({ servers: { s: odd } })})`] })

  expect(await project.json('policy', 'check', 'mcp__s__a_b')).toMatchObject({
    behavior: 'ask',
    rules: ['mcp__s__a_b'],
  })
  expect((await project.swarm('policy', 'check', 'mcp__t__a_b')).all).toContain('No MCP server is named "t"')
  expect((await project.swarm('policy', 'replay')).all).toContain('allow → ask')
  expect(pidsOf(project)).toHaveLength(1)
})
