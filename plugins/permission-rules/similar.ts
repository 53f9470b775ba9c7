import type { PermissionRequest } from '../../core/index.js'
import { leavesSandbox } from '../../lib/services/containment.js'
import { lineOf } from './inspect.js'
import { uncovered } from './match.js'
import type { Rule } from './rule.js'
import { kindOf } from './shell/kinds.js'

const MAX_RULES = 10
/** A word that a rule can hold without quotes, and that is no wildcard. */
const PLAIN_WORD = /^[\w@%+=:,./-]+$/

export const ruleNameOf = (request: PermissionRequest): string => (leavesSandbox(request) ? 'Unsandboxed' : 'Bash')

/** Only an `Unsandboxed` rule lets a command out. */
export const rulesInForce = (allowed: Rule[], request: PermissionRequest): Rule[] =>
  leavesSandbox(request) ? allowed.filter(({ unsandboxed }) => unsandboxed) : allowed

/** A rule such as `Bash(node --test:*)` for each command of an inspected line that `allowed` does not cover, if it has a kind. */
export function similarRules(allowed: Rule[], request: PermissionRequest): string[] {
  if (lineOf(request)?.doubt) return []
  const isUnsandboxed = leavesSandbox(request)
  const rules = uncovered(rulesInForce(allowed, request), request).flatMap(({ variables, argv }) => {
    const kind = argv.length > 0 ? kindOf(argv, isUnsandboxed) : undefined
    const words = [...variables, ...(kind ?? [])]
    return kind && words.every((word) => PLAIN_WORD.test(word)) ? `${ruleNameOf(request)}(${words.join(' ')}:*)` : []
  })
  return [...new Set(rules)].slice(0, MAX_RULES)
}
