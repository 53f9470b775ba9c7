import type { Decision, Inspection } from '../shapes/request.js'
import type { PolicyHost, Requester } from './host.js'
import { audit } from './audit.js'
import { decide, explain, needsNoPermission, newRequest } from './permissions.js'
import { isPersonal, type Queue } from './queue.js'

/** Decides on a call, asking a person if need be, and writes the one audit entry for it. */
export async function permit<Member extends Requester>(
  host: PolicyHost & { queue: Queue<Member> },
  member: Member,
  call: Inspection,
  signal: AbortSignal,
): Promise<Decision> {
  const request = newRequest(host, member.spec, member.record.mode, call)
  const decision = await decide(host, request)
  signal.throwIfAborted()
  // A slow tap must not let through what the member's new mode forbids.
  if (member.record.mode !== request.mode) return permit(host, member, call, signal)
  if (decision.behavior === 'allow' && needsNoPermission(host, request)) return decision
  if (decision.behavior !== 'ask') return audit(host, request, decision)
  const question = await explain(host, request, decision)
  const answer = await host.queue.ask(member, { ...request, ...question }, signal)
  const { approved, by, reason } = answer
  const personal = isPersonal(answer) && (approved ? reason && { remark: reason } : { refusedByPerson: true })
  return { behavior: approved ? 'allow' : 'deny', decidedBy: by, reason, asked: true, ...personal }
}
