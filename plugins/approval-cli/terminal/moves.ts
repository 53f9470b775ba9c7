import { layoutOf } from './layout.js'
import { lastRows, lookOf } from './pane.js'
import { reviewRows } from './rows.js'
import type { Source } from './source.js'
import { inOrder, paneItems, reusing, type View } from './view.js'

/** Chooses the next or previous member. The feed lies between the last and the first. */
export function chooseMember(view: View, step: number): void {
  const names = [undefined, ...inOrder(view.team.members, layoutOf(view).roster).map(({ name }) => name)]
  const name = names.at((Math.max(0, names.indexOf(view.chosen?.name)) + step) % names.length)
  view.chosen = name === undefined ? undefined : { name, items: [], isStale: true }
  view.scrolled = undefined
}

export async function refreshHistory({ chosen, scrolled }: View, source: Source): Promise<void> {
  if (!chosen?.isStale || scrolled) return
  chosen.isStale = false
  const { items, before } = await source.history(chosen.name)
  Object.assign(chosen, { items: reusing(chosen.items, items), before })
}

/** Scrolls the feed or a history up by so many rows, reading older pages from disk as it needs them. */
export async function scrollPane(view: View, source: Source, rows: number): Promise<void> {
  const { chosen } = view
  const { columns, pane } = layoutOf(view)
  const scrolled = (view.scrolled ??= { items: [...paneItems(view)], skip: 0 })
  const wanted = Math.max(0, scrolled.skip + rows)
  const reach = (): number => lastRows(scrolled.items, lookOf(view, columns), pane, wanted).skip
  while (chosen?.before !== undefined && reach() < wanted) {
    const { items, before } = await source.history(chosen.name, chosen.before)
    scrolled.items.unshift(...items)
    Object.assign(chosen, { before, isStale: true })
  }
  scrolled.skip = reach()
  if (scrolled.skip === 0 && view.scrolled === scrolled) view.scrolled = undefined
}

/** Scrolls the opened request down by so many rows. */
export function scrollReview(view: View, rows: number): void {
  const { review } = view
  if (!review) return
  const { columns, pane } = layoutOf(view)
  review.top = Math.max(0, Math.min(review.top + rows, reviewRows(review.request, columns).length - pane))
}
