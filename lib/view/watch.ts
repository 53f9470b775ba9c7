import { EventEmitter, once } from 'node:events'
import { findTeam, type Result, type Service, type Swarm, type SwarmEvent } from '../../core/index.js'
import { tasksService } from '../services/tasks.js'
import { boardOf } from './board.js'
import { readHistory } from './history.js'
import { LiveFeed } from './live-feed.js'
import { answerNotice } from './notices.js'
import { MAX_ANSWERED, readAnswered, type Files } from './past.js'
import { memberRow, requestRow, teamRow } from './rows.js'
import type { HistoryPart, RequestRow, TeamView } from './shape.js'
import { wordingOf } from './text.js'

export interface ViewWatch {
  /** The same object until the version changes. The first call reads the recent past from disk. */
  view(): TeamView
  /** Grows with every event but a `text_delta`. */
  version(): number
  /** Resolves once the version is past `seen`. */
  changed(seen: number, signal?: AbortSignal): Promise<unknown>
  /** A page of a member's history, in which each call has its result. Without `before`, the newest. */
  history(member: string, before?: number): HistoryPart
}

const shared: Service<ViewWatch> = { name: 'team-view' }

/** The view of a running team. A host has one, which begins to follow events at the first call. */
export function watchView(swarm: Swarm): ViewWatch {
  const existing = swarm.use(shared)
  if (existing) return existing
  const watch = createWatch(swarm)
  swarm.provide(shared, watch)
  return watch
}

function createWatch(swarm: Swarm): ViewWatch {
  const { paths, system } = swarm
  const wording = wordingOf(system.fs, swarm, swarm.secrets.redact)
  const files: Files = { fs: system.fs, paths, pagesOf: (name) => (query) => swarm.members.history(name, query) }
  const feed = new LiveFeed(wording)
  const changes = new EventEmitter().setMaxListeners(0)
  let answered: RequestRow[] = []
  let version = 0
  let latest: { version: number; view: TeamView } | undefined
  let board: TeamView['board'] | undefined
  let reason: string | undefined
  let result: Result | undefined

  function record(event: SwarmEvent): void {
    feed.record(event)
    if (event.type === 'approval' && event.request.answer)
      answered = [...answered.slice(1 - MAX_ANSWERED), requestRow(event.request, wording)]
    if (event.type === 'quiet') reason = event.reason
    if (event.type === 'result') result = event
    if (event.type === 'plugin') board = undefined
  }

  function openPast(): void {
    const run = findTeam({ cwd: paths.root, home: paths.home, system })?.lastRun()
    const heard = new Set(answered.map(({ id }) => id))
    const earlier = readAnswered(files, run?.startedAt ?? 0).filter(({ request }) => !heard.has(request.id))
    answered = [...earlier.map(({ request }) => requestRow(request, wording)), ...answered].slice(-MAX_ANSWERED)
    reason ??= run?.reason
    feed.open(files, swarm.members.list(), earlier.map(answerNotice))
  }

  function read(): TeamView {
    const { goal, status, ...now } = swarm.status.read()
    const { usage, members } = result ?? now
    // Stopping a team that had gone quiet does not change how its run ended.
    const isAsQuiet = status && (!result || (result.status === 'stopped' && status !== 'stopped'))
    // Tasks from the config are added without an event.
    if (!board?.total) board = boardOf(swarm.use(tasksService)?.list() ?? [], wording.redact)
    const refusesRequests = swarm.options.approvals === 'deny'
    const outcome = isAsQuiet ? { status, reason } : result
    return {
      team: teamRow({ name: swarm.name, goal, usage, refusesRequests, running: !result, outcome }, wording),
      members: members.map((member) => memberRow(member, wording)),
      pending: swarm.approvals.pending().map((request) => requestRow(request, wording)),
      answered,
      feed: feed.items(),
      board,
    }
  }

  swarm.hooks.onEvent.tap({ name: shared.name, order: 'pre' }, (event) => {
    if (event.type === 'text_delta') return
    version++
    record(event)
    changes.emit('change')
  })

  return {
    version: () => version,
    changed: async (seen, signal) => version > seen || once(changes, 'change', { signal }),
    history: (member, before) => readHistory(files.pagesOf(member), wording, member, before),
    view() {
      if (!latest) openPast()
      if (latest?.version !== version) latest = { version, view: read() }
      return latest.view
    },
  }
}
