import { join } from 'node:path'
import { Hono } from 'hono'
import * as z from 'zod'
import { messageOf, parseOptions, SwarmError, type PermissionRequest, type TeamPaths } from '../../core/index.js'
import { readDiff, readReport } from '../../lib/view/own-verbs.js'
import type { HistoryPart, TeamView } from '../../lib/view/shape.js'
import { relativeTo } from '../../lib/view/text.js'
import { auditSearch } from './audit.js'
import { trackChanges } from './changes.js'
import { earlierPlans } from './plans.js'
import { jsonReply, requestText, toJson, type Redact } from './text.js'
import type { Timeline } from './view.js'

/** A team as the page reads it: from its host, or from disk. */
export interface Source {
  paths: TeamPaths
  redact: Redact
  view(): TeamView
  /** Differs whenever the view may. */
  version(): number
  history(member: string, before?: number): HistoryPart
  timeline(): Timeline
  pending(): PermissionRequest[]
  runStartedAt(): number
  /** More keys for a tab that polls. */
  polledBy?(tab: string): object | undefined
}

const position = z.coerce.number().int().nonnegative().optional()
const query = z.object({ since: position, before: position })

/** What the page reads. */
export function readRoutes(source: Source): Hono {
  const { paths, redact } = source
  const json = (value: unknown, status?: number): Response => jsonReply(toJson(redact, value), status)
  const changesSince = trackChanges(source)
  const searchAudit = auditSearch(paths, redact)
  const earlierPlan = earlierPlans(paths)

  return new Hono()
    .onError((error) => json({ error: messageOf(error) }, 400))
    .get('/team', ({ req }) => {
      const { version, fields } = changesSince(parseOptions('the query', query, req.query()).since ?? 0)
      const tab = req.query('tab')
      const head = toJson(redact, { version, ...(tab && source.polledBy?.(tab)) })
      return jsonReply(`${[head.slice(0, -1), ...fields].join()}}`)
    })
    .get('/timeline', () => json(source.timeline()))
    .get('/audit', async ({ req }) => json(await searchAudit(req.query('filter') ?? '', req.raw.signal)))
    .get('/report', async () => json(await readReport(source)))
    .get('/diff', async ({ req }) => json(await readDiff(source, req.query('task'))))
    .get('/members/:name/history', ({ req }) =>
      json(source.history(req.param('name'), parseOptions('the query', query, req.query()).before)),
    )
    .get('/requests/:id', async ({ req }) => {
      const request = source.pending().find(({ id }) => id === req.param('id'))
      if (!request) throw new SwarmError('UNKNOWN_REQUEST', 'This request is no longer pending.')
      const text = { ...requestText(request), cwd: relativeTo(join(paths.home, 'worktrees'), request.cwd, '…') }
      if (text.kind !== 'plan') return json(text)
      // A damaged log must not hide the plan that waits.
      return json({ ...text, previous: await earlierPlan(request, source.runStartedAt()).catch(() => undefined) })
    })
}
