import type { HistoryPart, Item } from '../../../lib/view/shape.js'

/** Two stretches of one list, which may overlap. An item in both keeps its place, and takes the later's content. */
export function joinItems(earlier: Item[], later: Item[]): Item[] {
  return [...new Map([...earlier, ...later].map((item) => [item.key, item])).values()]
}

export const prepend = (earlier: HistoryPart, later: HistoryPart): HistoryPart => ({
  items: joinItems(earlier.items, later.items),
  before: earlier.before,
})

/** Adds what was written since `held` was read. It reads back until the two meet, so a burst leaves no gap. */
export async function catchUp(
  held: HistoryPart | undefined,
  page: (before?: number) => Promise<HistoryPart>,
): Promise<HistoryPart> {
  let fresh = await page()
  if (!held?.items.length) return fresh
  const known = new Set(held.items.map(({ key }) => key))
  while (fresh.before !== undefined && !fresh.items.some(({ key }) => known.has(key)))
    fresh = prepend(await page(fresh.before), fresh)
  return fresh.before === undefined ? fresh : prepend(held, fresh)
}
