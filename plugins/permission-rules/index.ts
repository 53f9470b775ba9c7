import { type MemberSpec, type Plugin, type Service, type Swarm } from '../../core/index.js'
import { alwaysRules, keepAlwaysRules, narrowestRules } from './always.js'
import { inspectLine, inspectSearch } from './inspect.js'
import { judge, type Policy } from './judge.js'
import { uncovered } from './match.js'
import { createPathMatcher } from './match-path.js'
import { parseRule, parseRules, type PermissionRulesOptions } from './rule.js'

export { compileRules } from './compile.js'
export { touchedFiles, type TouchedFiles } from './touched.js'
export { alwaysRules, type PermissionRulesOptions }

const NAME = 'permission-rules'
const sharedPolicy: Service<Policy> = { name: 'permission-rules/policy' }

/** Says whether a `Read` deny or ask rule hides a file from a member's searches. */
export const readFilter: Service<(path: string, member: MemberSpec) => boolean> = {
  name: 'permission-rules/read-filter',
}

/** Rules, the modes and the shell classifier. Several instances make one policy. */
export const permissionRules = (given: PermissionRulesOptions = {}): Plugin => ({
  name: NAME,
  apply(swarm) {
    const lists = parseRules('permissionRules', given)
    const policy = swarm.use(sharedPolicy) ?? install(swarm)
    for (const list of ['allow', 'ask', 'deny'] as const) policy[list].push(...lists[list])
  },
})

function install(swarm: Swarm): Policy {
  const kept = keepAlwaysRules(swarm)
  const always: Policy['always'] = () => kept.list().map(({ rule }) => parseRule(rule))
  const policy: Policy = { swarm, allow: [], ask: [], deny: [], always, matchesPath: createPathMatcher(swarm) }
  let globs: string[] | undefined
  const hidden = (): string[] =>
    (globs ??= [...policy.deny, ...policy.ask].flatMap((rule) =>
      rule.kind === 'path' && rule.access === 'read' ? rule.glob : [],
    ))
  const isHidden = (path: string, { roots }: MemberSpec): boolean =>
    hidden().some((glob) => policy.matchesPath(glob, path, roots, true))
  swarm.provide(sharedPolicy, policy)
  swarm.provide(alwaysRules, kept)
  swarm.provide(readFilter, isHidden)

  swarm.hooks.onInspect.tap(NAME, (call, member) => {
    const isDenied = hidden().length > 0 ? (path: string) => isHidden(path, member) : undefined
    if (call.toolName === 'Bash') return inspectLine(swarm, call, member, isDenied)
    return call.facts?.isUnfiltered && isDenied ? inspectSearch(swarm, call, member, isDenied) : undefined
  })
  swarm.hooks.onPermissionRequest.tap(NAME, (request) => judge(policy, request))
  swarm.hooks.onAsk.tap(NAME, async (question, request) => {
    if (question.askedBy) return undefined
    const parts = [...new Set(uncovered([...policy.allow, ...always()], request).map(({ text }) => text.slice(0, 200)))]
    const reason = parts.length > 0 ? `No rule covers: ${parts.slice(0, 5).join('; ')}` : question.reason
    return { ...question, reason, rules: await narrowestRules(swarm, request) }
  })
  return policy
}
