import { HOST, LEAD, textOf, USER, type HistoryEntry, type ReplyPart, type ToolInfo } from '../../core/index.js'
import type { Reply } from './reply.js'

export interface Cut {
  /** Ends the reply in the history. Roles then still alternate, and a resumed turn can tell that it is no last word. */
  mark: string
  /** What the model is told. */
  note: string
  /** Why the member fails, if it keeps happening. */
  reason: string
}

const CUTS = {
  limit: {
    mark: "[This reply was cut off at the model's output limit.]",
    note: 'Your reply was cut off at the output limit. Go on with the job in smaller steps, with less thinking. If those were your closing words, give them again, whole and shorter.',
    reason: 'The last ended at the output limit. Raise maxOutputTokens, or ask for smaller pieces.',
  },
  stopped: {
    mark: '[The provider stopped this reply early.]',
    note: 'Your provider stopped your reply early, and no tool ran. Go on with the job, and call only the tools that you were given.',
    reason: 'The provider stopped the last early.',
  },
  empty: {
    mark: '[This reply was empty.]',
    note: 'Your reply was empty. If work is left, make your next tool call. If you have finished, or are waiting for someone, say so in a line.',
    reason: "The last was empty. Check that the model can call tools and that the server's context is large enough.",
  },
  written: {
    mark: '[This tool call was only text, and did not run.]',
    note: 'Your reply held a tool call as text, so nothing ran. Make it again as a real tool call, with valid JSON arguments.',
    reason: "The last held a tool call as text. Check that the server's chat template parses this model's tool calls.",
  },
} satisfies Record<string, Cut>

// Provider packages call these "other", as they do the harmless `eos` of some local servers.
const STOPPED =
  /^(OTHER|UNEXPECTED_TOOL_CALL|TOO_MANY_TOOL_CALLS|MALFORMED_\w+|MISSING_THOUGHT_SIGNATURE|LANGUAGE|abort|insufficient_system_resource)$/i
// After these a member has nothing to do until mail comes.
const HANDS_OVER = /^(SendMessage|Spawn(Teammate|Worker)|TaskCreate|(Submit|Review)Plan|StopTeammate|RequestShutdown)$/
const MAY_LEAVE_IDLE = /^(Task(List|Claim|Update)|SetMode)$/

/** Says how a reply to `entries` was cut short, if it was. `wasAsked` is set if the one before it was too. */
export function cutOf(
  { parts, finish, rawFinish = '' }: Reply,
  entries: HistoryEntry[],
  wasAsked: boolean,
  tools: ToolInfo[],
): Cut | undefined {
  const isAtLimit = finish === 'length' || rawFinish === 'model_length'
  const calls = parts.filter((part) => part.type === 'call')
  if (calls.length > 0)
    return isAtLimit && calls.some(({ input }) => typeof input === 'string') ? CUTS.limit : undefined
  if (isAtLimit) return CUTS.limit
  if (STOPPED.test(rawFinish)) return CUTS.stopped
  const text = textOf(parts).trim()
  if (endsInCall(text, tools)) return CUTS.written
  // A small model may copy the mark from its history.
  if (text && text !== CUTS.empty.mark) return undefined
  const waits = isWaiting(entries)
  return waits === 'yes' || (waits === 'maybe' && wasAsked) ? undefined : CUTS.empty
}

/** Servers pass on as text a call that they can't parse. Prose that only quotes a call goes on after it. */
function endsInCall(text: string, tools: ToolInfo[]): boolean {
  const end = text.replace(CUTS.written.mark, '').slice(-40).trimEnd()
  if (/<\/(tool_call|function|function_calls|invoke)>$/.test(end)) return true
  const name = /"name":\s*"([\w-]+)",\s*"(?:arguments|parameters)":/.exec(text)?.[1]
  return /[}\]]\s*(```)?$/.test(end) && tools.some((tool) => tool.name === name)
}

/** A reply without calls, as the history keeps it. Providers refuse reasoning that was broken off, and ids that refer to it. */
export const marked = (parts: ReplyPart[], { mark }: Cut): ReplyPart[] => [
  { type: 'text', text: `${textOf(parts).trim()}\n${mark}`.trim() },
]

export function markOf(entry: HistoryEntry | undefined): Cut | undefined {
  const text = entry?.kind === 'reply' ? textOf(entry.parts) : ''
  return Object.values(CUTS).find(({ mark }) => text.endsWith(mark))
}

/** Whether silence, at the end of these entries, is a way to wait. */
function isWaiting(all: HistoryEntry[]): 'yes' | 'maybe' | 'no' {
  const entries = all.filter((entry) => !markOf(entry))
  const lastWord = entries.findLastIndex((entry) => entry.kind === 'reply' && !entry.parts.some(isCall))
  const turn = entries.slice(lastWord + 1)
  const unanswered = turn.slice(turn.findLastIndex(({ kind }) => kind === 'reply') + 1)
  const mail = unanswered.flatMap((entry) => (entry.kind === 'mail' ? entry.messages : []))
  // The lead's notices are news of its teammates. A teammate's may be a job, such as a task that is ready.
  const senders = mail
    .filter(({ from, to, delivery }) => delivery !== 'silent' && !(from === HOST && to === LEAD))
    .map(({ from }) => from)
  if (senders.includes(USER)) return 'no'
  if (!turn.some(({ kind }) => kind === 'result')) {
    // The lead's first mail is a job. A later one may be only thanks.
    if (senders.includes(LEAD)) return lastWord < 0 ? 'no' : 'maybe'
    return senders.includes(HOST) || turn[0]?.kind === 'summary' ? 'maybe' : 'yes'
  }
  const results = unanswered.filter((entry) => entry.kind === 'result')
  if (results.length > 0 && results.every(({ name, isError }) => !isError && HANDS_OVER.test(name))) return 'yes'
  const hasHandedOver = turn.some((entry) => entry.kind === 'result' && !entry.isError && HANDS_OVER.test(entry.name))
  const hasReport = senders.some((from) => from !== LEAD && from !== HOST)
  return hasHandedOver || hasReport || results.some(({ name }) => MAY_LEAVE_IDLE.test(name)) ? 'maybe' : 'no'
}

const isCall = ({ type }: ReplyPart): boolean => type === 'call'
