import { once } from 'node:events'
import { createServer, request as forward } from 'node:http'
import { call, say } from 'swarmup/testing'
import { expect, onTestFinished, test } from 'vitest'
import { createProject } from '../../tests/support/project.js'

/** A proxy that knows one made-up host, which is the project's model server. */
async function proxyFor(project) {
  const urls = []
  const server = createServer((request, response) => {
    const { url, method, headers } = request
    urls.push(url)
    if (!url.startsWith('http://models.invalid/')) return response.end('A page from the proxy')
    const target = new URL(new URL(url).pathname, project.model.url)
    request.pipe(
      forward(target, { method, headers }, (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers))),
    )
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  project.write('.env', `HTTP_PROXY=http://me:sesame@127.0.0.1:${server.address().port}\n`)
  return urls
}

test("the .env's proxy carries model calls, WebFetch, MCP and the config's own fetch", async () => {
  const project = await createProject({
    mode: 'bypassPermissions',
    plugins: [
      "{ name: 'own', apply: (swarm) => swarm.hooks.onRun.tap('own', async () => void (await fetch('http://own.invalid/'))) }",
    ],
    scripts: {
      lead: [
        call('WebFetch', { url: 'http://page.invalid/' }),
        call('Bash', { command: 'echo $HTTP_PROXY' }),
        say('Done.'),
      ],
    },
  })
  const urls = await proxyFor(project)
  project.write(
    'swarm.config.ts',
    project.read('swarm.config.ts').replace(project.model.url, 'http://models.invalid/v1'),
  )

  const { status } = await project.up('Go')

  expect(status).toBe('done')
  expect(project.run('grep', '-rh', 'from the proxy\\|127.0.0.1', project.state).stdout).toMatch(
    /from the proxy.*me:\[redacted\]@/s,
  )
  expect(project.run('grep', '-r', 'sesame', project.env.SWARM_HOME).stdout).toBe('')

  project.configure({ plugins: ["p.mcpTools({ servers: { docs: { url: 'http://mcp.invalid/' } } })"] })
  await project.swarm('doctor')

  const hosts = new Set(urls.map((url) => new URL(url).host))
  expect(hosts).toEqual(new Set(['own.invalid', 'models.invalid', 'page.invalid', 'mcp.invalid']))
})
