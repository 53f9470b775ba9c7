import * as z from 'zod'
import type { Mode } from '../shapes/mode.js'
import { messageOf } from '../errors.js'
import { callHook, collectAnswers, deepFreeze } from '../plugin/hooks.js'
import type { Answered } from '../plugin/taps.js'
import type { Host } from '../team/host.js'
import type { Member } from '../team/member.js'
import type { MemberSpec } from '../shapes/spec.js'
import {
  newRequestId,
  type AuditEntry,
  type Decision,
  type Inspection,
  type PermissionRequest,
  type Question,
  type Verdict,
} from '../shapes/request.js'

export const NOBODY = 'default'

export const deniedCall = z.object({
  member: z.string(),
  toolName: z.string(),
  description: z.string(),
  reason: z.string().optional(),
  rules: z.array(z.string()),
})

export function newRequest(host: Host, spec: MemberSpec, mode: Mode, call: Inspection): PermissionRequest {
  return {
    id: newRequestId(),
    workerId: spec.agentId,
    workerName: spec.name,
    teamName: host.name,
    ...call,
    status: 'pending',
    createdAt: Date.now(),
    mode,
    cwd: spec.cwd,
    roots: spec.roots,
  }
}

/** Whether it is a call of a tool that runs unless an `everyTool` tap objects. Only the tool itself can say so. */
export const needsNoPermission = (host: Host, { access, toolName }: Inspection): boolean =>
  access === 'none' && host.tools.get(toolName)?.access === 'none'

export const deciderOf = ({ plugin, answer }: Answered<Verdict>): string =>
  answer.rule ? `${plugin}: ${answer.rule}` : plugin

/** Runs `onPermissionRequest`. The strictest answer wins, and no answer means ask. */
export async function decide(host: Host, request: PermissionRequest): Promise<Decision> {
  const answers = await collectAnswers(host.hooks.onPermissionRequest, deepFreeze(request))
  for (const behavior of ['deny', 'ask', 'allow'] as const) {
    const winner = answers.find(({ answer }) => answer.behavior === behavior)
    if (!winner) continue
    return { behavior, decidedBy: deciderOf(winner), reason: winner.answer.reason }
  }
  if (needsNoPermission(host, request))
    return { behavior: 'allow', decidedBy: 'access: none', reason: `${request.toolName} needs no permission.` }
  return { behavior: 'ask', decidedBy: NOBODY, reason: 'No rule or plugin allows it.' }
}

/** Lets `onAsk` taps explain an ask. "Always" answers for the default only, so an explicit ask offers no rule. */
export async function explain(
  host: Host,
  request: PermissionRequest,
  { decidedBy, reason }: Decision,
): Promise<Question> {
  const askedBy = decidedBy === NOBODY ? undefined : decidedBy
  try {
    const { rules, detail, ...told } = await callHook(host.hooks.onAsk, { reason, askedBy }, request)
    return askedBy ? { reason, askedBy, detail } : { reason: told.reason, rules, detail }
  } catch (error) {
    host.emit({ type: 'notice', level: 'warning', text: messageOf(error) })
    return { reason, askedBy }
  }
}

/** Decides on a call, asking a person if need be, and writes the one audit entry for it. */
export async function permit(host: Host, member: Member, call: Inspection, signal: AbortSignal): Promise<Decision> {
  const request = newRequest(host, member.spec, member.record.mode, call)
  const decision = await decide(host, request)
  signal.throwIfAborted()
  // A slow tap must not let through what the member's new mode forbids.
  if (member.record.mode !== request.mode) return permit(host, member, call, signal)
  if (decision.behavior === 'allow' && needsNoPermission(host, request)) return decision
  if (decision.behavior !== 'ask') return audit(host, request, decision)
  const question = await explain(host, request, decision)
  const { approved, by, reason } = await host.queue.ask(member, { ...request, ...question }, signal)
  return { behavior: approved ? 'allow' : 'deny', decidedBy: by, reason, asked: true }
}

export function audit(host: Host, request: PermissionRequest, decision: Decision, asked?: true): Decision {
  const status = decision.behavior === 'allow' ? 'approved' : 'rejected'
  const entry: AuditEntry = Object.assign({}, request, { facts: undefined, status }, decision, {
    decidedAt: Date.now(),
    asked,
  })
  host.audit.append(entry)
  host.emit({ type: 'decision', entry })
  return decision
}
