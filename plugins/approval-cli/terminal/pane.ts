import type { Item } from '../../../lib/view/shape.js'
import { itemRows, type Look } from './items.js'
import { layoutOf } from './layout.js'
import type { Row } from './spans.js'
import type { Page, View } from './view.js'
import { widthOf } from './wrap.js'

export function lookOf({ team: { members }, page, chosen }: View, columns: number): Look {
  const longest = members.reduce((most, { name }) => Math.max(most, widthOf(name)), 4)
  return {
    place: page ? 'page' : chosen ? 'history' : 'feed',
    columns,
    gutter: Math.min(longest, Math.floor(columns / 4.5)),
    colorOf: (member) => members.find(({ name }) => name === member)?.color,
  }
}

/** The last `height` rows, above the `skip` newest. It skips fewer if there are not enough. */
export function lastRows(items: Item[], look: Look, height: number, skip: number): { rows: Row[]; skip: number } {
  let rows: Row[] = []
  for (const item of items.toReversed()) {
    if (rows.length >= height + skip) break
    const own = itemRows(item, look)
    // Two items that each keep their distance share one blank row.
    rows = (own.at(-1)?.length === 0 && !rows[0]?.length ? own.slice(0, -1) : own).concat(rows)
  }
  const end = Math.max(Math.min(height, rows.length), rows.length - skip)
  return { rows: rows.slice(Math.max(0, end - height), end), skip: rows.length - end }
}

export const pageRows = ({ items }: Page, look: Look): Row[] => items.flatMap((item) => itemRows(item, look))

/** Scrolls the open page down by so many rows. */
export function scrollPage(view: View, rows: number): void {
  const { page } = view
  if (!page) return
  const { columns, pane } = layoutOf(view)
  page.top = Math.max(0, Math.min(page.top + rows, pageRows(page, lookOf(view, columns)).length - pane))
}
