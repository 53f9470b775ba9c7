import type { MemberStatus, PermissionRequest, SwarmEvent, TeamStatus } from '../../../core/index.js'
import { feedItem, type FeedItem } from '../../../lib/feed/index.js'

const MAX_FEED_ITEMS = 1000
const MAX_STREAM_CHARS = 1000

/** All that the screen is drawn from. */
export interface View {
  status: TeamStatus
  pending: PermissionRequest[]
  feed: FeedItem[]
  /** The end of what each member's model is saying now. */
  streams: Map<string, string>
  /** The member whose history is shown in place of the feed. `before` reads on into the past. */
  chosen?: { name: string; items: FeedItem[]; before?: number; isStale: boolean }
  /** Set while the user reads older rows, which then hold still. */
  scrolled?: { items: FeedItem[]; skip: number }
  /** The request that the user opened. Only the user moves on to another. */
  review?: { request: PermissionRequest; top: number }
  /** What came of the user's last line. */
  note?: string
}

export function addToFeed({ feed }: View, item: FeedItem): void {
  if (feed.push(item) === 2 * MAX_FEED_ITEMS) feed.splice(0, MAX_FEED_ITEMS)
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
  const item = feedItem(event)
  if (item) addToFeed(view, item)
}

/** The requests that wait for a person. The lead answers the rest. */
export const forPerson = ({ pending }: View): PermissionRequest[] => pending.filter(({ forLead }) => !forLead)

export function needsPerson(event: SwarmEvent): boolean {
  if (event.type === 'approval') return event.request.status === 'pending' && !event.request.forLead
  if (event.type === 'member_changed') return event.member.state === 'failed'
  return event.type === 'quiet' && event.status !== 'done'
}

const URGENCY = { failed: 0, waiting: 1, working: 2, starting: 2, idle: 3, stopped: 4 }

/** The roster's order. If not all fit, those that need a look come first. */
export const inOrder = (members: MemberStatus[], room: number): MemberStatus[] =>
  members.length <= room ? members : members.toSorted((a, b) => URGENCY[a.state] - URGENCY[b.state])

/** The items in the main pane. */
export function paneItems({ scrolled, chosen, feed, streams }: View): FeedItem[] {
  if (scrolled) return scrolled.items
  if (!chosen) return feed
  const stream = streams.get(chosen.name)
  return stream ? [...chosen.items, { text: `says: ${stream.toWellFormed()}` }] : chosen.items
}
