import type { Inspection, MemberSpec, PermissionRequest, Verdict } from '../../core/index.js'
import { CONTAINED, isContained, UNSANDBOXED, type Containment } from '../../lib/services/containment.js'

/** Notes on a Bash call whether it stays in the sandbox. It reads only the config, so a dry run decides as a real one does. */
export function mark(box: Containment, call: Inspection, member: MemberSpec): Inspection | undefined {
  if (call.toolName !== 'Bash' || !box.covers(member)) return undefined
  const withFact = (fact: string): Inspection => ({ ...call, facts: { ...call.facts, [fact]: true } })
  if (call.input.unsandboxed === true) return withFact(UNSANDBOXED)
  return box.autoAllows(member) ? withFact(CONTAINED) : undefined
}

/** A node marks calls by its own config, but it is the host's that has their changes judged before they land. */
export function denyStaleMark(box: Containment, request: PermissionRequest): Verdict | undefined {
  if (!isContained(request) || box.autoAllows({ name: request.workerName })) return undefined
  return {
    behavior: 'deny',
    reason:
      "The config on this member's machine sets `autoAllow` for it, and the host's does not. The user must give that machine the host's config and policy.",
  }
}
