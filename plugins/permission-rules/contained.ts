import { isInside, type MemberSpec, type PermissionRequest, type Verdict } from '../../core/index.js'
import { isContained } from '../../lib/services/containment.js'
import { plannedPaths } from '../../lib/services/planned-paths.js'
import { lineOf } from './inspect.js'
import type { RuleSet } from './match.js'

/** Whether a member works in the project itself, where no landing judges what its commands changed. */
export const isInOwnCheckout = ({ read: [project = '/'], write }: MemberSpec['roots']): boolean =>
  write.some((folder) => isInside(folder, project))

/** Why the sandbox is not enough for a command that it contains. */
export function whyNotEnough({ swarm }: RuleSet, request: PermissionRequest): string | undefined {
  if (!isContained(request) || !isInOwnCheckout(request.roots)) return undefined
  const discard = lineOf(request)?.discard
  if (discard) return `\`${discard.slice(0, 200)}\` may delete or overwrite work in the project's own folder.`
  if (request.mode !== 'readOnly' && swarm.use(plannedPaths)?.bind(request.workerName))
    return "It is not in the approved plan, and may change files outside the plan's paths."
  return undefined
}

/** Whether the sandbox stands in for a person's approval. */
export const runsContained = (rules: RuleSet, request: PermissionRequest): boolean =>
  isContained(request) && request.mode !== 'default' && request.mode !== 'plan' && !whyNotEnough(rules, request)

const wordsOf = (text: string): string[] => text.match(/\w+/g) ?? []

/** Rules can't be matched against what the classifier could not read, so a line that holds all of a rule's words is asked. */
export function askIfRuleIsSpelt({ deny, ask }: RuleSet, request: PermissionRequest): Verdict | undefined {
  if (!lineOf(request)?.doubt) return undefined
  const words = new Set(wordsOf(String(request.input.command)))
  const rule = [...deny, ...ask].find(
    ({ kind, text, unsandboxed }) =>
      kind === 'command' && !unsandboxed && wordsOf(text.slice(text.indexOf('('))).every((word) => words.has(word)),
  )?.text
  return rule ? { behavior: 'ask', rule, reason: `The line can not be read, and it may match ${rule}.` } : undefined
}
