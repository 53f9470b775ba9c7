import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { readFile } from 'node:fs/promises'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { getRequestListener } from '@hono/node-server'
import { Hono } from 'hono'
import { messageOf, type Lifetime, type Swarm } from '../../core/index.js'
import { guard, headers } from './guard.js'
import { routes } from './routes.js'

// The build puts the page beside this module's bundle.
const asset = (name: string): Promise<string> => readFile(new URL(`web/${name}`, import.meta.url), 'utf8')

const html = (token: string): string => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>swarm</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="/page.css?token=${token}">
<script type="module" src="/page.js?token=${token}"></script>
<body></body>
</html>`

/** Listens until the team ends. Returns the link. */
export async function servePage(swarm: Swarm, { onClose }: Lifetime, wanted: number): Promise<string> {
  const [script, style] = await Promise.all([asset('page.js'), asset('page.css')])
  const token = randomBytes(24).toString('hex')
  // As a secret, it is kept out of transcripts, the audit log and whatever a member's tools return.
  swarm.secrets.add(token)

  const server = createServer()
  const listen = (port: number): Promise<unknown> => once(server.listen(port, '127.0.0.1'), 'listening')
  await listen(wanted).catch((error: unknown) => {
    swarm.emit({
      type: 'notice',
      level: 'warning',
      text: `The page takes a free port in place of ${wanted}: ${messageOf(error)}`,
    })
    return listen(0)
  })
  onClose(() => void server.close().closeAllConnections())

  const { port } = server.address() as AddressInfo
  const app = new Hono()
    .use(headers, guard(token, port))
    .get('/', (context) => context.html(html(token)))
    .get('/page.js', (context) => context.body(script, 200, { 'content-type': 'text/javascript' }))
    .get('/page.css', (context) => context.body(style, 200, { 'content-type': 'text/css' }))
    .route('/api', routes(swarm))
  // By default it would replace the process's Request and Response, which the model providers use.
  server.on('request', getRequestListener(app.fetch, { overrideGlobalObjects: false }))
  return `http://127.0.0.1:${port}/?token=${token}`
}
