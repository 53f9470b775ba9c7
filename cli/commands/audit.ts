import fs from 'node:fs'
import type { AuditEntry } from '../../core/index.js'
import { auditPath, nameKey } from '../../core/internal.js'
import { count } from '../../lib/report/outcome.js'
import { oneLine } from '../../lib/table/index.js'
import { findTeam } from '../../system/find-team.js'
import { print, printAll, UsageError } from '../exit.js'
import { parseSince } from '../since.js'
import { verifyChain, type Verification } from '../verify-chain.js'

type Filters = Partial<Record<'member' | 'decision' | 'since' | 'until', string>>

export async function audit(args: Filters & { json?: boolean; verify?: boolean; expect?: string }): Promise<number> {
  const isFiltered = (args.member ?? args.decision ?? args.since ?? args.until) !== undefined
  if (args.verify && isFiltered) throw new UsageError('--verify checks the whole log, so it takes no filter.')
  if (args.verify) return verify(args.expect?.trim().toLowerCase(), args.json)
  if (args.expect !== undefined) throw new UsageError('--expect needs --verify.')
  const matches = matcherOf(args)
  const entries = only(findTeam()?.audit() ?? [], matches)
  await printAll(args.json ? asArray(entries) : asLines(entries, isFiltered))
  return 0
}

function verify(expected: string | undefined, json?: boolean): number {
  if (expected !== undefined && !/^[\da-f]{64}$/.test(expected))
    throw new UsageError('--expect takes a whole hash: 64 hexadecimal digits.')
  const team = findTeam({ orDeleted: true })
  if (!team) throw new UsageError('No team has run here, so there is no audit log to verify.')
  const result = verifyChain(fs, auditPath(team.paths), expected)
  print(json ? JSON.stringify(result) : describe(result, auditPath(team.paths)))
  return result.ok ? 0 : 1
}

function describe({ fault, chained, unchained, lastHash, afterExpected, torn }: Verification, path: string): string {
  if (fault) return `${fault.message}\nThe log is ${oneLine(path)}.`
  return [
    lastHash ? `The chain is whole, up to entry ${chained}. Last hash: ${lastHash}` : 'No entry is chained yet.',
    afterExpected &&
      `The expected hash is that of entry ${chained - afterExpected}, and does not vouch for later ones.`,
    unchained && `${count(unchained, 'line')} from before the chain can not be verified.`,
    torn && 'The last line is torn, as a kill leaves it. The next host drops it.',
  ]
    .filter(Boolean)
    .join('\n')
}

const sortOf = ({ note, behavior }: AuditEntry): string => note ?? behavior

function matcherOf({ member, decision, since, until }: Filters): (entry: AuditEntry) => boolean {
  const from = since === undefined ? -Infinity : parseSince(since)
  const to = until === undefined ? Infinity : parseSince(until, new Date(), '--until')
  return (entry) =>
    entry.decidedAt >= from &&
    entry.decidedAt < to &&
    (decision === undefined || sortOf(entry) === decision) &&
    (member === undefined || [entry.workerName, entry.workerId].some((name) => nameKey(name) === nameKey(member)))
}

function* only(entries: Iterable<AuditEntry>, matches: (entry: AuditEntry) => boolean): Generator<AuditEntry> {
  for (const entry of entries) if (matches(entry)) yield entry
}

function* asArray(entries: Iterable<AuditEntry>): Generator<string> {
  let held: string | undefined
  for (const entry of entries) {
    yield held === undefined ? '[' : `${held},`
    held = JSON.stringify(entry)
  }
  yield held === undefined ? '[]' : `${held}\n]`
}

function* asLines(entries: Iterable<AuditEntry>, isFiltered: boolean): Generator<string> {
  let isEmpty = true
  for (const entry of entries) {
    const { decidedAt, note, workerName, toolName, description, decidedBy, answer } = entry
    isEmpty = false
    const when = new Date(decidedAt).toISOString()
    const by = answer?.via ? `${decidedBy} (${answer.via})` : decidedBy
    const what = note ? description : `${toolName}: ${description}`
    yield oneLine(`${when}  ${sortOf(entry).padEnd(5)}  ${workerName || '(team)'}  by ${by}  ${what}`)
  }
  if (isEmpty) yield isFiltered ? 'No entry matches.' : 'Nothing has been decided yet.'
}
