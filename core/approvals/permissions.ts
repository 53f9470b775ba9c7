import * as z from 'zod'
import type { Mode } from '../shapes/mode.js'
import { messageOf } from '../errors.js'
import { callHook, collectAnswers } from '../plugin/hooks.js'
import { deepFreeze } from '../plugin/plain-data.js'
import type { Answered } from '../plugin/taps.js'
import type { MemberSpec } from '../shapes/spec.js'
import {
  newRequestId,
  type Decision,
  type Inspection,
  type PermissionRequest,
  type Question,
  type Verdict,
} from '../shapes/request.js'
import type { PolicyHost } from './host.js'

export const NOBODY = 'default'

export const deniedCall = z.object({
  member: z.string(),
  toolName: z.string(),
  description: z.string(),
  reason: z.string().optional(),
  rules: z.array(z.string()),
})

export function newRequest(host: PolicyHost, spec: MemberSpec, mode: Mode, call: Inspection): PermissionRequest {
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
export const needsNoPermission = (host: PolicyHost, { access, toolName }: Inspection): boolean =>
  access === 'none' && host.tools.get(toolName)?.access === 'none'

export const deciderOf = ({ plugin, answer }: Answered<Verdict>): string =>
  answer.rule ? `${plugin}: ${answer.rule}` : plugin

/** Runs `onPermissionRequest`. The strictest answer wins, and no answer means ask. */
export async function decide(host: PolicyHost, request: PermissionRequest): Promise<Decision> {
  const answers = await collectAnswers(host.hooks.onPermissionRequest, deepFreeze(request))
  for (const behavior of ['deny', 'ask', 'allow'] as const) {
    const given = answers.filter(({ answer }) => answer.behavior === behavior)
    const winner = given.find(({ answer }) => behavior !== 'ask' || !answer.grantable)
    if (winner) return { behavior, decidedBy: deciderOf(winner), reason: winner.answer.reason }
    if (given[0]) return { behavior, decidedBy: NOBODY, reason: given[0].answer.reason }
  }
  if (needsNoPermission(host, request))
    return { behavior: 'allow', decidedBy: 'access: none', reason: `${request.toolName} needs no permission.` }
  return { behavior: 'ask', decidedBy: NOBODY, reason: 'No rule or plugin allows it.' }
}

/** Lets `onAsk` taps explain an ask. "Always" answers for the default only, so an explicit ask offers no rule. */
export async function explain(
  host: PolicyHost,
  request: PermissionRequest,
  { decidedBy, reason }: Decision,
): Promise<Question> {
  const askedBy = decidedBy === NOBODY ? undefined : decidedBy
  try {
    const { rules, similarRules, detail, ...told } = await callHook(host.hooks.onAsk, { reason, askedBy }, request)
    return askedBy ? { reason, askedBy, detail } : { reason: told.reason, rules, similarRules, detail }
  } catch (error) {
    host.emit({ type: 'notice', level: 'warning', text: messageOf(error) })
    return { reason, askedBy }
  }
}
