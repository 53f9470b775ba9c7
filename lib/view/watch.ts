import { EventEmitter, once } from 'node:events'
import { findTeam, type Result, type Service, type Swarm, type SwarmEvent, type TeamStatus } from '../../core/index.js'
import { tasksService, type ListedTask } from '../services/tasks.js'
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

const shared: Service<ViewWatch> = { name: 'view/watch' }

/** The view of a running team. A host has one, which begins to follow events at the first call, after those that it `missed`. */
export function watchView(swarm: Swarm, missed: SwarmEvent[] = []): ViewWatch {
  const existing = swarm.use(shared)
  if (existing) return existing
  const watch = createWatch(swarm, missed)
  swarm.provide(shared, watch)
  return watch
}

function createWatch(swarm: Swarm, missed: SwarmEvent[]): ViewWatch {
  const { paths, system } = swarm
  const wording = wordingOf(system.fs, swarm, swarm.secrets.redact)
  const files: Files = { fs: system.fs, paths, pagesOf: (name) => (query) => swarm.members.history(name, query) }
  const feed = new LiveFeed(wording)
  const changes = new EventEmitter().setMaxListeners(0)
  let answered: RequestRow[] = []
  let version = 0
  let latest: { version: number; view: TeamView } | undefined
  let listed = { tasks: [] as ListedTask[], board: boardOf([], wording.redact) }
  /** The queue announces an answer just before it lets go of the request. */
  let justAnswered: string | undefined
  let reason: string | undefined
  let result: Result | undefined
  /** A host that has ended no longer tells it. */
  let lastStatus: TeamStatus | undefined

  function record(event: SwarmEvent): void {
    feed.record(event)
    const settled = event.type === 'approval' && event.request.answer ? event.request : undefined
    justAnswered = settled?.id
    if (settled) answered = [...answered.slice(1 - MAX_ANSWERED), requestRow(settled, wording)]
    if (event.type === 'quiet') reason = event.reason
    if (event.type === 'result') [result, lastStatus] = [event, swarm.status.read()]
  }

  function openPast({ members }: TeamStatus): void {
    const run = findTeam({ cwd: paths.root, home: paths.home, system })?.lastRun()
    const heard = new Set(answered.map(({ id }) => id))
    const earlier = readAnswered(files, run?.startedAt ?? 0).filter(({ request }) => !heard.has(request.id))
    answered = [...earlier.map(({ request }) => requestRow(request, wording)), ...answered].slice(-MAX_ANSWERED)
    reason ??= run?.reason
    feed.open(files, members, earlier.map(answerNotice))
  }

  /** A task that changes is a new object. */
  function board(): TeamView['board'] {
    const tasks = swarm.use(tasksService)?.list() ?? []
    if (tasks.length !== listed.tasks.length || tasks.some((task, index) => task !== listed.tasks[index]))
      listed = { tasks, board: boardOf(tasks, wording.redact) }
    return listed.board
  }

  function outcomeOf({ status, members }: TeamStatus): TeamView['team']['outcome'] {
    // Stopping a team that had gone quiet does not change how its run ended.
    if (result && (result.status !== 'stopped' || !status || status === 'stopped')) return result
    // The status is cleared a moment after work begins again, and no event says so.
    const isAtWork = members.some(({ state }) => state === 'working' || state === 'starting')
    return status && !isAtWork ? { status, reason } : undefined
  }

  function read(): TeamView {
    const status = lastStatus ?? swarm.status.read()
    if (!latest) openPast(status)
    const { usage, members } = result ?? status
    const team = { name: swarm.name, goal: status.goal, usage, running: !result, outcome: outcomeOf(status) }
    const pending = swarm.approvals.pending().filter(({ id }) => id !== justAnswered)
    return {
      team: teamRow({ ...team, refusesRequests: swarm.options.approvals === 'deny' }, wording),
      members: members.map((member) => memberRow(member, wording)),
      pending: pending.map((request) => requestRow(request, wording)),
      answered,
      feed: feed.items(),
      board: board(),
    }
  }

  for (const event of missed) record(event)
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
      if (latest?.version !== version) latest = { version, view: read() }
      return latest.view
    },
  }
}
