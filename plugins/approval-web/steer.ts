import { Hono } from 'hono'
import { bodyLimit } from 'hono/body-limit'
import * as z from 'zod'
import { messageOf, parseOptions, USER, type Swarm } from '../../core/index.js'
import { grantOf } from '../../lib/grant.js'
import { userName } from '../../lib/user-name.js'
import { jsonReply, toJson } from './text.js'

// Room for a message of 1 MiB, however JSON escapes it.
const MAX_BODY_BYTES = 8 * 1024 * 1024
const TO_ALL = /^\s*@all[,:]?\s+(?=\S)/i
const answer = z.strictObject({
  approved: z.boolean(),
  always: z.boolean().optional(),
  similar: z.boolean().optional(),
  rule: z.string().optional(),
  for: z.string().optional(),
  reason: z.string().optional(),
})
const message = z.strictObject({ to: z.string(), text: z.string().min(1) })

/** What the page does to a running team. */
export function steerRoutes(swarm: Swarm): Hono {
  const json = (value: unknown, status?: number): Response => jsonReply(toJson(swarm.secrets.redact, value), status)

  return new Hono()
    .onError((error) => json({ error: messageOf(error) }, 400))
    .use(bodyLimit({ maxSize: MAX_BODY_BYTES, onError: () => json({ error: 'A message may be up to 1 MiB.' }, 413) }))
    .post('/requests/:id', async ({ req }) => {
      const { approved, reason, ...choice } = parseOptions('an answer', answer, await req.json())
      const request = swarm.approvals.pending().find(({ id }) => id === req.param('id'))
      const given = { approved, reason, ...grantOf(choice, request) }
      // The same name as in a terminal, so that one person never counts as two.
      return json(await swarm.approvals.answer(req.param('id'), { ...given, by: userName() }))
    })
    .post('/messages', async ({ req }) => {
      const { to, text } = parseOptions('a message', message, await req.json())
      await swarm.send({ to: TO_ALL.test(text) ? 'all' : to, text: text.replace(TO_ALL, ''), from: USER })
      return json({})
    })
    .post('/members/:name/interrupt', async ({ req }) => {
      await swarm.members.interrupt(req.param('name'))
      return json({})
    })
    .post('/members/:name/stop', async ({ req }) => {
      await swarm.members.stop(req.param('name'), { by: USER })
      return json({})
    })
}
