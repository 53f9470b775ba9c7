import { HOST, type MemberStatus, type PermissionRequest } from '../../core/index.js'
import { answersSoFar } from '../feed/so-far.js'
import type { MemberRow, RequestRow, TeamView } from './shape.js'
import { relativeTo, startOf, type Wording } from './text.js'

const MAX_LINE_CHARS = 300
const MAX_CHARS = 2000

export function memberRow({ name, color, state, detail, mode, usage }: MemberStatus, wording: Wording): MemberRow {
  const limit = state === 'failed' ? MAX_CHARS : MAX_LINE_CHARS
  return {
    name,
    color,
    state,
    mode,
    usage,
    detail: detail && startOf(wording.shorten(wording.redact(detail), name), limit),
  }
}

/** "approved by ada" or "withdrawn", without the reason. */
export const verdictOf = ({ status, answer }: PermissionRequest): string | undefined =>
  answer && (answer.by === HOST && answer.reason?.startsWith('Withdrawn') ? 'withdrawn' : `${status} by ${answer.by}`)

export function requestRow(request: PermissionRequest, { redact }: Wording): RequestRow {
  const { id, workerName, toolName, topic, description, cwd, forLead, answer } = request
  const verdict = verdictOf(request)
  const reason = verdict !== 'withdrawn' && answer?.reason ? `: ${answer.reason}` : ''
  return {
    id,
    member: workerName,
    toolName,
    topic,
    // Only its own folder: a person must see that a path leads out of a worktree and into the project.
    summary: startOf(relativeTo(cwd, redact(description)), MAX_LINE_CHARS),
    forLead,
    outcome: verdict && startOf(redact(verdict + reason), MAX_LINE_CHARS),
    soFar: answersSoFar(request).map(([label, text]) => startOf(redact(`${label}: ${text}`), MAX_CHARS)),
  }
}

export function teamRow({ goal, outcome, ...team }: TeamView['team'], { redact }: Wording): TeamView['team'] {
  return {
    ...team,
    goal: goal && startOf(redact(goal), MAX_CHARS),
    outcome: outcome && { status: outcome.status, reason: outcome.reason && redact(outcome.reason) },
  }
}
