import { requestRows } from './rows.js'
import { forPerson, type View } from './view.js'

const QUEUE_PREVIEW_ROWS = 6

export interface Layout {
  columns: number
  /** Rows above the input line and the hints. */
  height: number
  roster: number
  /** Rows of the first waiting request, and of the others. Both are 0 if the queue is not shown. */
  queue: { first: number; others: number }
  /** Rows of the feed, a history, a page or an opened request, under their title. */
  pane: number
}

export function layoutOf(view: View): Layout {
  const { team, review, page } = view
  const pending = forPerson(view)
  const columns = Math.max(process.stdout.columns, 20)
  const height = Math.max(process.stdout.rows, 8) - 2
  const roster = Math.min(team.members.length, Math.floor(height / (review || page ? 5 : 2.7)))
  // Less the header, the pane's title, and the rule above the input line.
  const left = height - roster - 3
  const room = review || pending.length === 0 ? 0 : page ? 1 : Math.max(1, Math.floor(left / 2) - 1)
  const first = pending[0] && room ? Math.min(requestRows(pending[0], columns).length, QUEUE_PREVIEW_ROWS, room) : 0
  const others = room && Math.min(pending.length - 1, 3, room - first)
  return { columns, height, roster, queue: { first, others }, pane: left - (first && first + others + 1) }
}
