import type { Inspection, MemberSpec } from '../../core/index.js'
import { CONTAINED, UNSANDBOXED, type Containment } from '../../lib/services/containment.js'

/** Notes on a Bash call whether it stays in the sandbox. It reads only the config, so a dry run decides as a real one does. */
export function mark(box: Containment, call: Inspection, member: MemberSpec): Inspection | undefined {
  if (call.toolName !== 'Bash' || !box.covers(member)) return undefined
  const withFact = (fact: string): Inspection => ({ ...call, facts: { ...call.facts, [fact]: true } })
  if (call.input.unsandboxed === true) return withFact(UNSANDBOXED)
  return box.autoAllows(member) ? withFact(CONTAINED) : undefined
}
