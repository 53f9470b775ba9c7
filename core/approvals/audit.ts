import {
  newRequestId,
  type Answer,
  type AuditEntry,
  type AuditNote,
  type Decision,
  type PermissionRequest,
} from '../shapes/request.js'
import type { Mode } from '../shapes/mode.js'
import type { PolicyHost, Requester } from './host.js'

/** Records the outcome of a request. */
export function audit(host: PolicyHost, request: PermissionRequest, decision: Decision, asked?: true): Decision {
  const status = decision.behavior === 'allow' ? 'approved' : 'rejected'
  const entry: AuditEntry = Object.assign({}, request, { facts: undefined, status }, decision, {
    decidedAt: Date.now(),
    asked,
  })
  host.emit({ type: 'decision', entry: write(host, entry) })
  return decision
}

/**
 * Records something that decides no call. `about` is the request that it concerns, or just the member.
 * For readers that know no `note`, it is of the kind that they don't replay, and is neither allowed nor denied.
 */
export function auditNote(
  host: PolicyHost,
  { note, by, description, input = {} }: AuditNote,
  about: Partial<PermissionRequest> = {},
): void {
  const { id = newRequestId(), workerId = '', workerName = '', toolUseId = '', mode = 'default' } = about
  const { cwd = '', roots = { read: [], write: [] } } = about
  const now = Date.now()
  write(host, {
    note,
    id,
    workerId,
    workerName,
    teamName: host.name,
    kind: 'plan_approval',
    topic: note,
    toolName: note,
    toolUseId,
    description,
    input,
    access: 'none',
    paths: [],
    commands: [],
    status: 'pending',
    createdAt: now,
    mode,
    cwd,
    roots,
    answer: note === 'answer' ? about.answer : undefined,
    behavior: 'ask',
    decidedBy: by,
    decidedAt: now,
  })
}

const write = (host: PolicyHost, entry: AuditEntry): AuditEntry =>
  Object.assign(entry, host.audit.append(Object.assign(entry, host.auditStamp)))

/** Records an answer that a policy held or refused. One that settles its request is in the decision's entry. */
export function auditAnswer(
  host: PolicyHost,
  request: PermissionRequest,
  answer: Answer,
  outcome: 'held' | 'refused',
  why: string,
): void {
  const description = `${answer.approved ? 'approval' : 'rejection'} via ${answer.via}, ${outcome}: ${request.description}`
  auditNote(host, { note: 'answer', by: answer.by, description, input: { outcome, why } }, { ...request, answer })
}

/** Records a member's new mode. */
export function auditMode(host: PolicyHost, { spec, record: { mode } }: Requester, from: Mode, by: string): void {
  const note = { note: 'mode', by, description: `from ${from} to ${mode}`, input: { from, to: mode } }
  if (from !== mode) auditNote(host, note, { workerId: spec.agentId, workerName: spec.name, mode })
}
