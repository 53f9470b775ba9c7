import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { readFile } from 'node:fs/promises'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { setImmediate } from 'node:timers/promises'
import { getRequestListener } from '@hono/node-server'
import { Hono } from 'hono'
import { messageOf } from '../../core/index.js'
import { guard, headers } from './guard.js'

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

export interface PageServer {
  link: string
  close(): Promise<void>
}

interface PageOptions {
  /** With 0, or if it is taken, a free one is used. */
  port: number
  onToken?(token: string): void
  warn(text: string): void
}

/** Serves the page and its routes on loopback, behind a new token. */
export async function servePage(api: Hono, { port: wanted, onToken, warn }: PageOptions): Promise<PageServer> {
  const [script, style] = await Promise.all([asset('page.js'), asset('page.css')])
  const token = randomBytes(24).toString('hex')
  onToken?.(token)

  const server = createServer()
  const listen = (port: number): Promise<unknown> => once(server.listen(port, '127.0.0.1'), 'listening')
  await listen(wanted).catch((error: unknown) => {
    warn(`The page takes a free port in place of ${wanted}: ${messageOf(error)}`)
    return listen(0)
  })

  const { port } = server.address() as AddressInfo
  const app = new Hono()
    .use(headers, guard(token, port))
    .get('/', (context) => context.html(html(token)))
    .get('/page.js', (context) => context.body(script, 200, { 'content-type': 'text/javascript' }))
    .get('/page.css', (context) => context.body(style, 200, { 'content-type': 'text/css' }))
    .route('/api', api)
  // By default it would replace the process's Request and Response, which the model providers use.
  server.on('request', getRequestListener(app.fetch, { overrideGlobalObjects: false }))
  return {
    link: `http://127.0.0.1:${port}/?token=${token}`,
    async close() {
      // Lets a reply that is ready go out.
      await setImmediate()
      server.close().closeAllConnections()
    },
  }
}
