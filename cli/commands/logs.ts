import { printable, type HistoryEntry, type StoredTeam } from '../../core/index.js'
import { findTeam } from '../../system/find-team.js'
import { entryItems } from '../../lib/feed/entries.js'
import { connectToHost, type HostClient } from '../../lib/host/client.js'
import { printAll, UsageError } from '../exit.js'
import { requireTeam, unlessDisconnected } from '../host.js'
import { parseSince } from '../since.js'

type Logged = HistoryEntry & { member: string }

interface LogsArgs {
  name?: string
  follow?: boolean
  json?: boolean
  tail?: string
  since?: string
}

export async function logs({ name, follow, json, ...range }: LogsArgs): Promise<void> {
  const tail = range.tail === undefined ? Infinity : parseTail(range.tail)
  const since = range.since === undefined ? -Infinity : parseSince(range.since)
  if (json && name === undefined && !findTeam()) return
  const team = requireTeam()
  const offsets = new Map<string, number>()
  const everyone = (): string[] => team.status().members.map((member) => member.name)
  // One that was removed before its first turn has no history.
  const isKnown = (member: string): boolean => (offsets.get(member) ?? 0) > 0 || everyone().includes(member)

  const linesOf = (entry: Logged): string[] =>
    entry.at < since ? [] : json ? [JSON.stringify(entry)] : describe(entry)

  /** An offset in a member's history before which nothing is wanted, found from the end. */
  function startOf(member: string): number {
    let [before, count]: [number | undefined, number] = [undefined, 0]
    do {
      const page = team.history(member, { before })
      before = page.before
      count += page.entries.flatMap((entry) => linesOf({ member, ...entry })).length
      if (count >= tail || page.entries.some(({ at }) => at < since)) break
    } while (before !== undefined)
    return before ?? 0
  }

  function firstLines(): Iterable<string> {
    if (tail < Infinity || since > -Infinity)
      for (const member of name === undefined ? everyone() : [name]) offsets.set(member, startOf(member))
    return tail < Infinity ? lastOf(newLines(), tail) : newLines()
  }

  function* newLines(members?: string[]): Generator<string> {
    const names = name === undefined ? (members?.filter(isKnown) ?? everyone()) : [name]
    for (const entry of byTime(names.map((member) => unread(team, member, offsets)))) yield* linesOf(entry)
  }

  // The transcripts are the source, and events only say when to look, so a lost connection loses no line.
  for (let lines = firstLines; ; lines = newLines) {
    const host = follow ? await connectToHost(team) : undefined
    const changes = host && (await watchMembers(host))
    if (!(await printAll(lines())) || !changes) return
    for await (const members of changes) if (!(await printAll(newLines(members)))) return
  }
}

function parseTail(text: string): number {
  if (/^\d+$/.test(text)) return Number(text)
  throw new UsageError(`--tail takes a whole number of entries, as in --tail 20, and not "${text}".`)
}

function lastOf(lines: Iterable<string>, count: number): string[] {
  const kept: string[] = []
  for (const line of lines) if (kept.push(line) > 2 * count) kept.splice(0, kept.length - count)
  return kept.slice(Math.max(0, kept.length - count))
}

/** Gives the names of the members that have done something since it last did, until the connection closes. */
async function watchMembers(host: HostClient): Promise<AsyncIterable<string[]>> {
  const active = new Set<string>()
  let isOpen = true
  let wake = (): void => {}
  void host.closed.then(() => {
    isOpen = false
    wake()
  })
  await host
    .watch((event) => {
      if (event.type === 'member_changed') active.add(event.member.name)
      else if (['text', 'step_start', 'step_end', 'tool_start', 'tool_end', 'turn_end'].includes(event.type))
        active.add((event as { member: string }).member)
      wake()
    })
    .catch(unlessDisconnected)
  return (async function* () {
    while (isOpen) {
      const names = [...active]
      active.clear()
      if (names.length > 0) yield names
      else await new Promise<void>((resolve) => (wake = resolve))
    }
  })()
}

function* unread(team: StoredTeam, member: string, offsets: Map<string, number>): Generator<Logged, undefined> {
  for (;;) {
    const { entries, after } = team.history(member, { after: offsets.get(member) ?? 0 })
    offsets.set(member, after)
    if (entries.length === 0) return
    for (const entry of entries) yield { member, ...entry }
  }
}

function* byTime(sources: Iterator<Logged, undefined>[]): Generator<Logged> {
  const heads = sources.map((source) => ({ source, entry: source.next().value }))
  const timeOf = ({ entry }: (typeof heads)[number]): number => entry?.at ?? Infinity
  while (heads.length > 0) {
    const first = heads.reduce((best, head) => (timeOf(head) < timeOf(best) ? head : best))
    if (!first.entry) return
    yield first.entry
    first.entry = first.source.next().value
  }
}

/** Every further line of a text is marked, so that none can pose as another's. */
function describe(entry: Logged): string[] {
  const label = `${new Date(entry.at).toTimeString().slice(0, 8)} [${entry.member}]`
  return entryItems(entry).map(({ text }) => printable(`${label} ${text.trim()}`).replaceAll('\n', '\n  │ '))
}
