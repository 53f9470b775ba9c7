import type { PermissionRequest, Swarm, Verdict } from '../../core/index.js'
import { lineOf } from './inspect.js'
import { createPathMatcher } from './match-path.js'
import { allowedBy, askByRule, askIfRuleMayMatch, denyByRule } from './match.js'
import { parseRules, type PermissionRulesOptions } from './rule.js'

/**
 * Turns rules into a function for your own `onPermissionRequest` tap, which can then apply them to some members or hours only.
 * It matches as `permissionRules` does, knows no mode, and gives `undefined` if no rule decides. A bad rule throws at once.
 */
export function compileRules(
  swarm: Swarm,
  given: PermissionRulesOptions,
): (request: PermissionRequest) => Verdict | undefined {
  const rules = { swarm, ...parseRules('compileRules', given), matchesPath: createPathMatcher(swarm) }
  return (request) => {
    const restriction = denyByRule(rules, request) ?? askByRule(rules, request) ?? askIfRuleMayMatch(rules, request)
    if (restriction || request.doubt || lineOf(request)?.doubt) return restriction
    const rule = allowedBy(rules, rules.allow, request)
    return rule ? { behavior: 'allow', rule } : undefined
  }
}
