import { EventEmitter, once } from 'node:events'
import type { PermissionRequest, Swarm, SwarmEvent } from '../../core/index.js'
import { feedItem } from '../../lib/feed/index.js'
import { answersSoFar } from '../../lib/feed/so-far.js'
import { clip } from './text.js'
import type { FeedRow, RequestRow, Timeline, View } from './view.js'

const MAX_FEED = 200
const MAX_FEED_CHARS = 2000
const MAX_ANSWERED = 50
const MAX_CHANGES = 200
const NO_TASKS: View['board'] = { total: 0, completed: 0, tasks: [] }

export interface Watch {
  view(): View
  timeline(): Timeline
  /** Grows with every event. */
  version(): number
  /** Resolves once the version is past `seen`. */
  changed(seen: number, signal: AbortSignal): Promise<unknown>
}

/** Keeps the recent past, which the team's status does not have. Every list is bounded. */
export function watchTeam(swarm: Swarm): Watch {
  const feed: FeedRow[] = []
  const answered: RequestRow[] = []
  const lanes = new Map<string, Timeline['lanes'][number]['changes']>()
  const changes = new EventEmitter().setMaxListeners(0)
  let version = 0

  const rowOf = (request: PermissionRequest): RequestRow => {
    const { id, workerName, toolName, topic, description, status, answer } = request
    return {
      id,
      member: workerName,
      toolName,
      topic,
      summary: clip(swarm, description),
      outcome: answer && clip(swarm, `${status} by ${answer.by}${answer.reason ? `: ${answer.reason}` : ''}`),
      soFar: answersSoFar(request).map(([label, text]) => clip(swarm, `${label}: ${text}`, MAX_FEED_CHARS)),
    }
  }

  function record(event: SwarmEvent): void {
    const { at } = event
    const item = feedItem(event, swarm.secrets.redact)
    if (item) keep(feed, { ...item, text: clip(swarm, item.text, MAX_FEED_CHARS), at, number: version }, MAX_FEED)
    if (event.type === 'approval' && event.request.answer) keep(answered, rowOf(event.request), MAX_ANSWERED)
    if (event.type === 'member_removed') lanes.delete(event.member)
    if (event.type !== 'member_changed') return
    const { name, state } = event.member
    const lane = lanes.get(name) ?? []
    lanes.set(name, lane)
    if (lane.at(-1)?.state !== state) keep(lane, { at, state }, MAX_CHANGES)
  }

  swarm.hooks.onEvent.tap('approval-web', (event) => {
    if (event.type === 'text_delta') return
    version++
    record(event)
    changes.emit('change')
  })

  return {
    version: () => version,
    changed: async (seen, signal) => version > seen || once(changes, 'change', { signal }),
    timeline: () => ({
      now: Date.now(),
      lanes: swarm.members.list().map(({ name }) => ({ name, changes: lanes.get(name) ?? [] })),
    }),
    view() {
      const { team, goal, usage, members, sections } = swarm.status.read()
      const board = (sections.Tasks?.data as View['board'] | undefined) ?? NO_TASKS
      return {
        team: {
          name: team,
          goal: goal && clip(swarm, goal),
          usage,
          running: true,
          refusesRequests: swarm.options.approvals === 'deny',
        },
        members: members.map(({ name, color, state, detail, usage: spent }) => ({
          name,
          color,
          state,
          detail: detail && clip(swarm, detail),
          usage: spent,
        })),
        pending: swarm.approvals.pending().map(rowOf),
        answered,
        feed,
        board: {
          ...board,
          tasks: board.tasks.map(({ id, subject, status, owner, blockedBy }) => ({
            id,
            subject: clip(swarm, subject),
            status,
            owner,
            blockedBy,
          })),
        },
      }
    },
  }
}

function keep<Entry>(list: Entry[], entry: Entry, limit: number): void {
  if (list.push(entry) > limit) list.shift()
}
