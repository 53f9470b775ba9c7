import type { AuditEntry, TeamPaths } from '../../core/index.js'
import { readOn, type Line, type Reading } from './log.js'
import { clip, type Redact } from './text.js'
import type { AuditPage } from './view.js'

type Row = AuditPage['rows'][number]

const MAX_ROWS = 200
const MAX_FILTERS = 8

/** Finds the newest decisions that hold every word of a filter. Asked again, it reads only what the log has gained. */
export function auditSearch(
  paths: TeamPaths,
  redact: Redact,
): (filter: string, signal?: AbortSignal) => Promise<AuditPage> {
  const readings = new Map<string, Reading<Found>>()

  return async (filter, signal) => {
    const words = filter.toLowerCase().split(/\s+/).filter(Boolean)
    const key = words.join(' ')
    const take = ({ matches, latest }: Found, lines: Line[]): Found => {
      const found = words.length === 0 ? lines : lines.filter((line) => holdsAll(rowOf(line.entry()), words))
      const kept = found.slice(-MAX_ROWS).map((line) => shorten(rowOf(line.entry()), redact))
      return { matches: matches + found.length, latest: [...latest, ...kept].slice(-MAX_ROWS) }
    }
    const reading = await readOn(paths, { empty: { matches: 0, latest: [] }, last: readings.get(key) }, take, signal)
    readings.delete(key)
    readings.set(key, reading)
    for (const old of [...readings.keys()].slice(0, -MAX_FILTERS)) readings.delete(old)
    return { matches: reading.state.matches, rows: reading.state.latest.toReversed() }
  }
}

interface Found {
  matches: number
  latest: Row[]
}

function holdsAll({ behavior, member, call, by, rule, reason }: Row, words: string[]): boolean {
  const text = [behavior, member, call, by, rule, reason].join(' ').toLowerCase()
  return words.every((word) => text.includes(word))
}

function rowOf(entry: AuditEntry): Row {
  const { decidedAt, note, behavior, workerName, toolName, description, decidedBy, answer } = entry
  return {
    at: decidedAt,
    behavior: note ?? behavior,
    member: workerName,
    call: note ? description : `${toolName}: ${description}`,
    by: decidedBy,
    rule: note ? undefined : ruleOf(entry),
    // Without one of its own, an answer's entry holds the reason for asking, which is not why it was allowed.
    reason: (answer?.approved ? answer.reason : entry.reason) ?? '',
  }
}

/** The rules that a person granted, or the one in a plugin's `decidedBy`, which is `PLUGIN: RULE`. */
const ruleOf = ({ answer, rules, decidedBy }: AuditEntry): string | undefined =>
  answer?.always ? (answer.rules ?? rules)?.join(', ') : /^[^:]+: (.+)/s.exec(decidedBy)?.[1]

const shorten = ({ call, rule, reason = '', ...row }: Row, redact: Redact): Row => ({
  ...row,
  call: clip(redact, call),
  rule: rule && clip(redact, rule),
  reason: clip(redact, reason),
})
