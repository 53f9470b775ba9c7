import { setTimeout } from 'node:timers/promises'
import { Hono } from 'hono'
import { bodyLimit } from 'hono/body-limit'
import { streamSSE, type SSEStreamingApi } from 'hono/streaming'
import * as z from 'zod'
import { messageOf, parseOptions, SwarmError, USER, type Swarm } from '../../core/index.js'
import { grantOf } from '../../lib/grant.js'
import { userName } from '../../lib/user-name.js'
import { searchAudit } from './audit.js'
import { trackChanges } from './changes.js'
import { requestText, toJson } from './text.js'
import { watchTeam, type Watch } from './watch.js'

const UPDATE_MS = 200
// Room for a message of 1 MiB, however JSON escapes it.
const MAX_BODY_BYTES = 8 * 1024 * 1024
const answer = z.strictObject({
  approved: z.boolean(),
  always: z.boolean().optional(),
  similar: z.boolean().optional(),
  rule: z.string().optional(),
  for: z.string().optional(),
  reason: z.string().optional(),
})
const message = z.strictObject({ to: z.string(), text: z.string().min(1) })

/** What the page reads and does. */
export function routes(swarm: Swarm): Hono {
  const watch = watchTeam(swarm)
  const changesSince = trackChanges(watch, (value) => toJson(swarm, value))
  const json = (value: unknown, status = 200): Response =>
    new Response(toJson(swarm, value), {
      status,
      headers: { 'content-type': 'application/json', 'cache-control': 'no-store' },
    })

  return new Hono()
    .onError((error) => json({ error: messageOf(error) }, 400))
    .use(bodyLimit({ maxSize: MAX_BODY_BYTES, onError: () => json({ error: 'A message may be up to 1 MiB.' }, 413) }))
    .get('/view', (context) => streamSSE(context, (stream) => follow(swarm, watch, stream)))
    .get('/team', (context) =>
      context.body(changesSince(Number(context.req.query('since')) || 0), 200, { 'content-type': 'application/json' }),
    )
    .post('/members/:name/interrupt', async ({ req }) => json((await swarm.members.interrupt(req.param('name'))) ?? {}))
    .post('/members/:name/stop', async ({ req }) =>
      json((await swarm.members.stop(req.param('name'), { by: USER })) ?? {}),
    )
    .get('/timeline', () => json(watch.timeline()))
    .get('/audit', async ({ req }) => json(await searchAudit(swarm, req.query('filter') ?? '', req.raw.signal)))
    .get('/requests/:id', ({ req }) => {
      const request = swarm.approvals.pending().find(({ id }) => id === req.param('id'))
      if (!request) throw new SwarmError('UNKNOWN_REQUEST', 'This request is no longer pending.')
      return json(requestText(request))
    })
    .post('/requests/:id', async ({ req }) => {
      const { approved, reason, ...choice } = parseOptions('an answer', answer, await req.json())
      const request = swarm.approvals.pending().find(({ id }) => id === req.param('id'))
      const given = { approved, reason, ...grantOf(choice, request) }
      // The same name as in a terminal, so that one person never counts as two.
      return json(await swarm.approvals.answer(req.param('id'), { ...given, by: userName() }))
    })
    .post('/messages', async ({ req }) => {
      await swarm.send({ ...parseOptions('a message', message, await req.json()), from: USER })
      return json({})
    })
}

/** Nothing is queued for a tab: when it has taken one update, the next is made from the state of that moment. */
async function follow(swarm: Swarm, watch: Watch, stream: SSEStreamingApi): Promise<void> {
  const tab = new AbortController()
  const { signal } = tab
  const sent = new Map<string, string>()
  stream.onAbort(() => tab.abort())
  try {
    for (;;) {
      const seen = watch.version()
      const parts = Object.entries(watch.view()).map(([key, value]) => [key, toJson(swarm, value)] as const)
      const fresh = parts.filter(([key, text]) => sent.get(key) !== text)
      for (const [key, text] of fresh) sent.set(key, text)
      if (fresh.length > 0)
        await stream.writeSSE({ data: `{${fresh.map(([key, text]) => `"${key}":${text}`).join()}}` })
      await setTimeout(UPDATE_MS, undefined, { signal })
      await watch.changed(seen, signal)
    }
  } catch (error) {
    if (!signal.aborted)
      swarm.emit({ type: 'notice', level: 'warning', text: `The page lost its updates: ${messageOf(error)}` })
  }
}
