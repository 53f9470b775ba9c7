import { isDeepStrictEqual } from 'node:util'
import type { PermissionRequest, SwarmEvent, TeamStatus } from '../../../core/index.js'
import type { Item, MemberRow, TeamView } from '../../../lib/view/shape.js'

const MAX_OWN_ITEMS = 200
const MAX_STREAM_CHARS = 1000

/** A text to read from its top. `say` items are Markdown, and a `notice` is plain text, followed by its `diff`. */
export interface Page {
  title: string
  items: Item[]
  /** The first row that shows. */
  top: number
}

/** All that the screen is drawn from. */
export interface View {
  team: TeamView
  /** For what the shared view lacks: models and the budget. */
  status: TeamStatus
  pending: PermissionRequest[]
  /** What only this terminal adds to the feed, such as a plugin's prints. */
  own: Item[]
  /** The end of what each member's model is saying now. */
  streams: Map<string, string>
  /** The member whose history is shown in place of the feed. `before` reads on into the past. */
  chosen?: { name: string; items: Item[]; before?: number; isStale: boolean }
  /** Set while the user reads older rows, which then hold still. */
  scrolled?: { items: Item[]; skip: number }
  /** Shown in place of the feed or a history. */
  page?: Page
  /** The open request. Only the user's key or answer moves on to another. */
  review?: { request: PermissionRequest; top: number }
  /** What came of the user's last line. */
  note?: string
}

export function addToFeed({ own }: View, notice: Pick<Item, 'text' | 'tone'>): void {
  if (own.push({ key: '', at: Date.now(), kind: 'notice', ...notice }) > MAX_OWN_ITEMS) own.shift()
}

/** Rows are remembered by item, so one that was read again and has not changed stays the same object. */
export function reusing(old: Item[], items: Item[]): Item[] {
  const byKey = new Map(old.map((item) => [item.key, item]))
  return items.map((item) => {
    const before = byKey.get(item.key)
    return before && isDeepStrictEqual(before, item) ? before : item
  })
}

export function applyEvent(view: View, event: SwarmEvent): void {
  const { streams, chosen, review } = view
  if (event.type === 'text_delta') {
    const text = (streams.get(event.member) ?? '') + event.text
    return void streams.set(event.member, text.length > 2 * MAX_STREAM_CHARS ? text.slice(-MAX_STREAM_CHARS) : text)
  }
  if (event.type === 'step_end' || event.type === 'turn_end') streams.delete(event.member)
  if (chosen && 'member' in event && event.member === chosen.name) chosen.isStale = true
  if (event.type === 'approval' || event.type === 'answer_held') {
    const { request } = event
    const known = view.pending.findIndex(({ id }) => id === request.id)
    if (request.status === 'pending') view.pending[known < 0 ? view.pending.length : known] = request
    if (request.status !== 'pending' && known >= 0) view.pending.splice(known, 1)
    if (review?.request.id === request.id) review.request = request
  }
}

/** The requests that wait for a person. The lead answers the rest. */
export const forPerson = ({ pending }: View): PermissionRequest[] => pending.filter(({ forLead }) => !forLead)

export function needsPerson(event: SwarmEvent): boolean {
  if (event.type === 'approval') return event.request.status === 'pending' && !event.request.forLead
  if (event.type === 'member_changed') return event.member.state === 'failed'
  return event.type === 'quiet' && event.status !== 'done'
}

const URGENCY: Record<string, number> = { failed: 0, waiting: 1, working: 2, starting: 2, idle: 3, stopped: 4 }

/** The roster's order. If not all fit, those that need a look come first. */
export const inOrder = (members: MemberRow[], room: number): MemberRow[] =>
  members.length <= room ? members : members.toSorted((a, b) => (URGENCY[a.state] ?? 0) - (URGENCY[b.state] ?? 0))

/** The items in the main pane. */
export function paneItems({ scrolled, chosen, team: { feed }, own, streams }: View): Item[] {
  if (scrolled) return scrolled.items
  if (!chosen) return own.length > 0 ? [...feed, ...own].toSorted((a, b) => a.at - b.at) : feed
  const stream = streams.get(chosen.name)
  return stream ? [...chosen.items, { key: '', at: 0, kind: 'say', text: stream }] : chosen.items
}
