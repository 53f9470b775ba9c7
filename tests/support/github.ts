import { once } from 'node:events'
import fs from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'
import { scratch } from './project.js'

export const REPOSITORY = 'example/cart'
export const TOKENS = { read: 'made-up-token-that-reads', write: 'made-up-token-that-pushes' }

/** GitHub's routes for listing and opening pull requests, on a Unix socket. With `env`, `gh` sends every request there. */
export async function mockGitHub(pulls = []) {
  const folder = scratch()
  const socket = join(folder, 'api')
  async function answer(request) {
    const token = request.headers.authorization?.split(' ')[1]
    if (request.url.split('?')[0] !== `/repos/${REPOSITORY}/pulls`) return [404, { message: 'Not Found' }]
    if (request.method === 'GET' && Object.values(TOKENS).includes(token)) return [200, pulls]
    if (token !== TOKENS.write) return [403, { message: 'Resource not accessible by integration' }]
    const { head, ...pull } = await json(request)
    if (pull.body.length > 65_536) return [422, { message: 'body is too long (maximum is 65536 characters)' }]
    const html_url = `http://github.localhost/${REPOSITORY}/pull/${pulls.length + 1}`
    pulls.push({ ...pull, html_url, head: { ref: head, repo: { full_name: REPOSITORY } } })
    return [201, pulls.at(-1)]
  }
  const server = createServer(async (request, response) => {
    const [status, body] = await answer(request)
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))
  })
  await once(server.listen(socket), 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  fs.writeFileSync(join(folder, 'config.yml'), `version: "1"\nhttp_unix_socket: ${socket}\n`)
  const env = { GH_CONFIG_DIR: folder, GH_HOST: 'github.localhost', GH_NO_UPDATE_NOTIFIER: '1', GH_TELEMETRY: 'false' }
  return { pulls, env }
}
