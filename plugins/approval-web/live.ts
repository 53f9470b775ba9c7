import { Hono } from 'hono'
import { streamSSE } from 'hono/streaming'
import { findTeam, type Swarm } from '../../core/index.js'
import { watchView } from '../../lib/view/index.js'
import { readReport } from '../../lib/view/own-verbs.js'
import { waitAtMost } from '../../lib/wait-at-most.js'
import { readRoutes } from './routes.js'
import { servePage, type PageServer } from './server.js'
import { steerRoutes } from './steer.js'
import { viewStream } from './stream.js'
import { trackTabs } from './tabs.js'
import { watchTimeline } from './timeline.js'
import type { LastReplies } from './view.js'

const REPORT_LIMIT_MS = 10_000
const KEPT_PATHS = ['diff', 'timeline', 'audit?filter=']

/** The page of a running team. Before it closes, it gives each open tab the last view, the report and the landed diff. */
export async function serveLive(swarm: Swarm, port: number): Promise<PageServer> {
  const { paths, system } = swarm
  const { view, version, history } = watchView(swarm)
  const follow = viewStream(swarm)
  const tabs = trackTabs()
  let last: LastReplies | undefined

  const reads = readRoutes({
    paths,
    redact: swarm.secrets.redact,
    view,
    version,
    history,
    timeline: watchTimeline(swarm),
    pending: () => swarm.approvals.pending(),
    runStartedAt: () => findTeam({ cwd: paths.root, home: paths.home, system })?.lastRun()?.startedAt ?? 0,
    polledBy(tab) {
      tabs.served(tab)
      return { last }
    },
  })
  const api = new Hono()
    .route('/', reads)
    .route('/', steerRoutes(swarm))
    .get('/view', (context) => streamSSE(context, follow))
    .post('/tabs/:id/done', (context) => {
      tabs.done(context.req.param('id'))
      return context.json({})
    })
  const server = await servePage(api, {
    port,
    // As a secret, it is kept out of transcripts, the audit log and whatever a member's tools return.
    onToken: swarm.secrets.add,
    warn: (text) => swarm.emit({ type: 'notice', level: 'warning', text }),
  })

  async function close(): Promise<void> {
    if (tabs.anyOpen()) {
      last = await lastReplies(swarm, reads)
      await tabs.allDone()
    }
    await server.close()
  }
  return { link: server.link, close }
}

/** One that fails or is late is left out. The page then says where to get it. */
async function lastReplies(swarm: Swarm, reads: Hono): Promise<LastReplies> {
  const replies: LastReplies = {}
  const reading = Promise.allSettled([
    readReport(swarm, { hasEnded: true }).then((report) => (replies.report = report)),
    ...KEPT_PATHS.map(async (path) => {
      const reply = await reads.request(`/${path}`)
      if (reply.ok) replies[path] = await reply.json()
    }),
  ])
  await waitAtMost(REPORT_LIMIT_MS, reading)
  return replies
}
