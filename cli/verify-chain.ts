import type { FileSystem } from '../core/index.js'
import { hashOfLine, linesFrom, linkOf, notedEnd, origin, type Link } from '../core/internal.js'

/** The first place where a log is not as it was written. */
interface Fault {
  kind: 'changed' | 'removed' | 'inserted' | 'reordered'
  /** The line of the file, from 1. For a removal, the one that now stands in its place. */
  line: number
  /** The number of the entry that belongs there. */
  seq: number
  message: string
}

export interface Verification {
  ok: boolean
  /** The entries that were found sound. */
  chained: number
  /** The entries from before the chain, which nothing vouches for. */
  unchained: number
  lastHash?: string
  /** How many entries follow the one with the expected hash. */
  afterExpected?: number
  /** The file ends in half a line, as a kill leaves it. */
  torn: boolean
  fault?: Fault
}

type Linked = NonNullable<ReturnType<typeof linkOf>>

/** Reads the log once, a line at a time. Only a fault makes it read on, to tell what kind it is. */
export function verifyChain(fs: FileSystem, path: string, expected?: string): Verification {
  // Before the log, which a running host may be adding to.
  const noted = notedEnd(fs, path)
  const size = fs.statSync(path, { throwIfNoEntry: false })?.size ?? 0
  let last: Link | undefined
  let [line, unchained, read] = [0, 0, 0]
  let expectedSeq: number | undefined
  let fault: Fault | undefined
  const found = (kind: Fault['kind'], what: string, back = 0): Fault => {
    const [at, seq] = [line - back, (last?.seq ?? 0) + 1 - back]
    const subject = kind === 'inserted' ? `Line ${at}` : `Entry ${seq}, at line ${at},`
    return { kind, line: at, seq, message: `${subject} ${what}.` }
  }

  function faultOf(text: string, link: Linked | undefined, offset: number, end: number): Fault | undefined {
    const seq = (last?.seq ?? 0) + 1
    const comesLater = (matches: (later: Linked) => boolean): boolean => {
      for (const later of linesFrom(fs, path, end)) {
        const each = linkOf(later.text)
        if (each && matches(each)) return true
      }
      return false
    }
    const isDisplacing = (): boolean => comesLater((later) => later.seq === seq)
    if (!link || link.hash !== hashOfLine(text)) {
      if (isDisplacing() || (!link && last && last.seq === noted?.seq && !comesLater(() => true)))
        return found('inserted', 'was inserted: it is no part of the chain')
      return found('changed', link ? 'was changed: it does not match its hash' : 'was changed: it has no chain fields')
    }
    if (link.seq < seq) return found('inserted', `was inserted: entry ${link.seq} is there already`)
    if (link.seq > seq) {
      if (!isDisplacing()) return found('removed', `was removed: the log goes on with entry ${link.seq}`)
      return comesLater((later) => later.hash === link.hash)
        ? found('inserted', `was inserted: it is a copy of entry ${link.seq}`)
        : found('reordered', `was moved: entry ${link.seq} is in its place`)
    }
    if (link.prev !== (last ?? origin(offset)).hash) {
      if (isDisplacing()) return found('inserted', 'was inserted: it belongs to another chain')
      return last
        ? found('changed', `was changed: its hash is not the one that entry ${seq} holds`, 1)
        : found('changed', 'is not where the chain began: it, or what comes before it, was changed')
    }
    if (seq === noted?.seq && link.hash !== noted.hash)
      return found('changed', 'was changed: its hash is not the one that the host noted')
    return undefined
  }

  for (const { text, offset, end } of linesFrom(fs, path)) {
    // Empty lines are passed over, a byte each.
    line += 1 + offset - read
    read = end
    const link = linkOf(text)
    if (!link && !last && isFromBefore(text)) {
      unchained++
      continue
    }
    fault = faultOf(text, link, offset, end)
    if (fault) break
    last = link
    if (link?.hash === expected) expectedSeq = link?.seq
  }
  const chained = last?.seq ?? 0
  line++
  if (noted && noted.seq > chained) fault ??= found('removed', `was removed: the log had reached entry ${noted.seq}`)
  if (expected && !expectedSeq)
    fault ??= {
      ...found('removed', ''),
      message: `No entry has the expected hash: the log was cut after entry ${chained}, or was written anew.`,
    }
  return {
    ok: !fault,
    chained,
    unchained,
    lastHash: last?.hash,
    afterExpected: expectedSeq && chained - expectedSeq,
    torn: !fault && read < size,
    fault,
  }
}

/** An entry that has lost its chain fields still has others that came with the chain. */
function isFromBefore(text: string): boolean {
  try {
    const entry = JSON.parse(text)
    return !['seq', 'prev', 'hash', 'runStartedAt'].some((field) => field in entry)
  } catch {
    return false
  }
}
