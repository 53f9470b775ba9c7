import { HISTORY_PAGE } from '../limits.js'
import type { FileSystem } from '../system.js'
import {
  textOf,
  transcriptLine,
  type HistoryEntry,
  type Mark,
  type ToolCall,
  type TranscriptLine,
} from '../shapes/entry.js'
import { linesBefore, linesFrom } from './lines.js'
import { parseLine } from './log.js'

export interface OpenCall {
  call: ToolCall
  began: boolean
}

export interface HistoryPage {
  /** Oldest first. */
  entries: HistoryEntry[]
  /** Pass it as `before` for the page before this one. Absent at the start of the history. */
  before?: number
  /** Pass it as `after` for what is written later. */
  after: number
}

/** Without either, the newest page. */
export interface HistoryQuery {
  before?: number
  after?: number
}

function historyOf(line: TranscriptLine): HistoryEntry | undefined {
  if (line.kind === 'began' || line.kind === 'end') return undefined
  if (line.kind === 'result') return line
  const { mark: _, ...entry } = line
  return entry
}

export function* readBackwards(fs: FileSystem, path: string): Generator<TranscriptLine> {
  for (const line of linesBefore(fs, path)) yield parseLine(fs, path, line, transcriptLine)
}

/** Where a member was: its last mark, and the calls of its last reply that have no result. */
export function readTail(fs: FileSystem, path: string): { mark?: Mark; open: OpenCall[] } {
  const seen = { began: new Set<string>(), result: new Set<string>() }
  let mark: Mark | undefined
  for (const line of readBackwards(fs, path)) {
    if (line.kind === 'began' || line.kind === 'result') {
      seen[line.kind].add(line.callId)
      continue
    }
    mark ??= line.mark
    if (line.kind === 'mail') continue
    const calls = line.kind === 'reply' ? line.parts.filter((part) => part.type === 'call') : []
    return {
      mark,
      open: calls.filter(({ id }) => !seen.result.has(id)).map((call) => ({ call, began: seen.began.has(call.id) })),
    }
  }
  return { mark, open: [] }
}

/** The last thing that a member said in a run. */
export function lastWords(fs: FileSystem, path: string, run: number): string {
  for (const line of readBackwards(fs, path)) {
    if ('mark' in line && line.mark.run !== run) break
    const text = line.kind === 'reply' ? textOf(line.parts) : ''
    if (text.trim()) return text
  }
  return ''
}

/** What a model should see: the last summary, the entries that it kept, and all that came after. */
export function readContext(fs: FileSystem, path: string): HistoryEntry[] {
  const entries: HistoryEntry[] = []
  let summary: HistoryEntry | undefined
  let left = Infinity
  for (const line of readBackwards(fs, path)) {
    const entry = historyOf(line)
    if (entry?.kind === 'summary') {
      if (!summary) left = entry.keep
      summary ??= entry
    } else if (entry) {
      entries.push(entry)
      left--
    }
    if (left === 0) break
  }
  if (summary) entries.push(summary)
  return entries.toReversed()
}

/** Up to 50 entries, for display. */
export function readPage(fs: FileSystem, path: string, { before, after }: HistoryQuery = {}): HistoryPage {
  const entries: HistoryEntry[] = []
  let [start, end] = [after ?? Infinity, after ?? 0]
  for (const line of after === undefined ? linesBefore(fs, path, before) : linesFrom(fs, path, after)) {
    const entry = historyOf(parseLine(fs, path, line, transcriptLine))
    start = Math.min(start, line.offset)
    end = Math.max(end, line.end)
    if (entry && entries.push(entry) === HISTORY_PAGE) break
  }
  return {
    entries: after === undefined ? entries.toReversed() : entries,
    before: start > 0 && start < Infinity ? start : undefined,
    after: end,
  }
}
