import { createHash } from 'node:crypto'
import { HOST, type HistoryEntry, type HistoryPage, type HistoryQuery } from '../../core/index.js'
import { callOf, wholeItem, type Happening } from './items.js'
import type { HistoryPart } from './shape.js'
import type { Wording } from './text.js'

export type ReadPage = (query: HistoryQuery) => HistoryPage

interface Paired {
  happenings: Happening[]
  /** The calls that have no result yet, by id. */
  open: Map<string, Happening>
  /** The results whose calls are on an earlier page. */
  strays: Set<Happening>
}

const digest = (text: string): string => createHash('sha1').update(text.slice(0, 1000)).digest('hex').slice(0, 8)

/** Joins each call to its result. A key is made of what an entry holds, so that it is the same on whichever page. */
function pair(entries: HistoryEntry[], member: string): Paired {
  const paired: Paired = { happenings: [], open: new Map(), strays: new Set() }
  const seen = new Map<string, number>()
  function add(id: string, happening: Omit<Happening, 'key'>): Happening {
    const key = `${member}:${happening.at}:${id}`
    const twins = seen.get(key) ?? 0
    seen.set(key, twins + 1)
    const added = { member, ...happening, key: twins ? `${key}:${twins}` : key }
    paired.happenings.push(added)
    return added
  }
  for (const entry of entries) {
    const { at } = entry
    if (entry.kind === 'summary') add('summary', { at, kind: 'summary', text: entry.text, tone: 'quiet' })
    else if (entry.kind === 'mail') {
      for (const { id, from, to, text } of entry.messages)
        add(id, { at, kind: 'mail', to, text, member: from === HOST ? undefined : from })
    } else if (entry.kind === 'reply') {
      for (const part of entry.parts) {
        if (part.type === 'call')
          paired.open.set(part.id, add(part.id, { at, callId: part.id, ...callOf(part.name, part.input) }))
        else if (part.type === 'text' && part.text.trim())
          add(digest(part.text), { at, kind: 'say', text: part.text.trim() })
      }
    } else if (!settle(paired.open, entry)) {
      paired.strays.add(add(entry.callId, { at, ...callOf(entry.name, undefined), result: resultOf(entry) }))
    }
  }
  return paired
}

type Result = Extract<HistoryEntry, { kind: 'result' }>

const resultOf = ({ text, isError = false }: Result): Happening['result'] => ({ text, isError })

function settle(open: Paired['open'], entry: Result): boolean {
  const call = open.get(entry.callId)
  if (call) call.result = resultOf(entry)
  return open.delete(entry.callId)
}

/** Every call of a reply has its result before the next reply, so this reads no further than that. */
function settleFromLater(open: Paired['open'], read: ReadPage, start: number): void {
  for (let after = start; open.size > 0;) {
    const page = read({ after })
    if (page.entries.length === 0) return
    for (const entry of page.entries) {
      if (entry.kind === 'result') settle(open, entry)
      else if (entry.kind === 'reply' && entry.parts.some((part) => part.type === 'call' && open.has(part.id))) return
    }
    after = page.after
  }
}

/** What happened on a page. A result belongs to the page that has its call. */
export function readHappenings(
  read: ReadPage,
  member: string,
  before?: number,
): { happenings: Happening[]; before?: number } {
  const page = read({ before })
  const { happenings, open, strays } = pair(page.entries, member)
  if (before !== undefined) settleFromLater(open, read, page.after)
  const own = page.before === undefined ? happenings : happenings.filter((each) => !strays.has(each))
  return own.length === 0 && page.before !== undefined
    ? readHappenings(read, member, page.before)
    : { happenings: own, before: page.before }
}

export function readHistory(read: ReadPage, wording: Wording, member: string, before?: number): HistoryPart {
  const page = readHappenings(read, member, before)
  return { items: page.happenings.map((happening) => wholeItem(happening, wording)), before: page.before }
}
