import { isForUser } from './items.js'
import type { Item } from './shape.js'

export const MAX_RECENT = 200
const MAX_KEPT = 100

/** What an item is the latest of, if it should outlast the others of its age. */
function topicOf(item: Item): string | undefined {
  if (item.tone === 'failure' || item.result?.isError) return `failed ${item.kind} ${item.member}`
  return isForUser(item) ? `told ${item.kind} ${item.member}` : undefined
}

/** The latest items. Each member's last failure and last words to the user stay, however much others do after them. */
export class Feed<Entry extends Item = Item> {
  readonly #recent = new Map<string, Entry>()
  readonly #kept = new Map<string, Entry>()

  /** An item that is there already changes in its place. */
  put(item: Entry): void {
    this.#recent.set(item.key, item)
    if (this.#recent.size <= MAX_RECENT) return
    const [oldest] = this.#recent.values()
    if (!oldest) return
    this.#recent.delete(oldest.key)
    const topic = topicOf(oldest)
    if (topic === undefined) return
    this.#kept.delete(topic)
    this.#kept.set(topic, oldest)
    if (this.#kept.size <= MAX_KEPT) return
    // A failed call matters less than a failed member, or the report.
    const topics = [...this.#kept.keys()]
    this.#kept.delete(topics.find((each) => each.startsWith('failed call')) ?? topics[0] ?? '')
  }

  /** Oldest first. */
  items(): Entry[] {
    return [...this.#kept.values(), ...this.#recent.values()]
  }
}
