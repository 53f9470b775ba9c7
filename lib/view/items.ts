import { LEAD, USER } from '../../core/index.js'
import { changeOf, subjectOf, unifiedDiff } from './calls.js'
import type { Item } from './shape.js'
import { endOf, startOf, type Wording } from './text.js'

/** Something that happened, as it was written: nothing is redacted or cut yet. */
export type Happening = Omit<Item, 'diff' | 'isCut'> & { callId?: string; input?: unknown }

export const FEED = {
  text: 2000,
  forUser: 100_000,
  call: 1000,
  error: 1500,
  errorLines: 12,
  diffLines: 40,
  diffWidth: 300,
}

export const callOf = (tool: string, input: unknown): Pick<Happening, 'kind' | 'tool' | 'text' | 'input'> => ({
  kind: 'call',
  tool,
  input,
  text: subjectOf(input),
})

/** The lead's words are the run's report, and mail to the user has no other reader. */
export const isForUser = ({ kind, member, to }: Item): boolean => (kind === 'say' && member === LEAD) || to === USER

function diffOf({ tool = '', input, result, member }: Happening, wording: Wording, lines: number, width: number) {
  const change = result?.isError ? undefined : changeOf(tool, input)
  if (!change) return undefined
  const { redact, shorten } = wording
  const sides = change.sides.map(([before, after]): [string, string] => [redact(before), redact(after)])
  return unifiedDiff({ file: shorten(redact(change.file), member), sides }, lines, width)
}

function worded({ input: _, callId: _id, ...item }: Happening, { redact, shorten }: Wording): Item {
  const { kind, member, result } = item
  const show = (text: string): string => shorten(redact(text), member)
  // What was said, and what a call gave, may quote a file, so their paths stay.
  if (kind !== 'call') return { ...item, text: (kind === 'notice' ? show : redact)(item.text) }
  return {
    ...item,
    text: show(item.text),
    tone: result?.isError ? 'failure' : 'quiet',
    ...(result && { result: { text: (result.isError ? show : redact)(result.text), isError: result.isError } }),
  }
}

/** For a member's history. */
export function wholeItem(happening: Happening, wording: Wording): Item {
  const change = diffOf(happening, wording, Infinity, Infinity)
  return { ...worded(happening, wording), ...(change && { diff: change.diff }) }
}

/** For the feed, which keeps no result but the end of a failure. */
export function briefItem(happening: Happening, wording: Wording): Item {
  const { result } = happening
  const error = result?.isError ? result.text.trim() : ''
  const item = worded({ ...happening, ...(result && { result: { ...result, text: error } }) }, wording)
  const text = startOf(item.text, isForUser(item) ? FEED.forUser : item.kind === 'call' ? FEED.call : FEED.text)
  const end = item.result && { ...item.result, text: endOf(item.result.text, FEED.error, FEED.errorLines) }
  const change = diffOf(happening, wording, FEED.diffLines, FEED.diffWidth)
  const isCut = text !== item.text || end?.text !== item.result?.text || change?.isCut
  return { ...item, text, ...(end && { result: end }), ...(change && { diff: change.diff }), ...(isCut && { isCut }) }
}
