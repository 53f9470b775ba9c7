import { type MemberSpec, type Plugin, type Swarm } from '../../core/index.js'
import { containment, deniedReads, leavesSandbox } from '../../lib/services/containment.js'
import { alwaysRules, keepAlwaysRules, readGrant } from './always.js'
import { whyNotEnough } from './contained.js'
import { inspectLine, inspectSearch } from './inspect.js'
import { guardLayers, judge, judgeForLayer, sharedPolicy, type Policy } from './judge.js'
import { askByRule, denyByRule, uncovered, type RuleSet } from './match.js'
import { createPathMatcher } from './match-path.js'
import { offeredRules } from './offer.js'
import { outsidePlaces } from './outside-places.js'
import { parseRules, type PermissionRulesOptions, type Rule } from './rule.js'
import { tellPolicy } from './standing.js'
import { warnOfRules } from './warnings.js'

export { compileRules } from './compile.js'
export { touchedFiles, type TouchedFiles } from './touched.js'
export { alwaysRules, type PermissionRulesOptions }

const NAME = 'permission-rules'

/** Rules, the modes and the shell classifier. Several instances make one policy. */
export const permissionRules = (given: PermissionRulesOptions = {}): Plugin => ({
  name: NAME,
  apply(swarm) {
    const lists = parseRules('permissionRules', given)
    const policy = swarm.use(sharedPolicy) ?? install(swarm)
    for (const list of ['allow', 'ask', 'deny'] as const) policy[list].push(...lists[list])
    restrictFreeTools({ ...policy, ...lists, swarm })
    // First, so that the decision names the layer.
    if (swarm.layer)
      swarm.hooks.onPermissionRequest.tap({ name: NAME, order: 'pre' }, (request) =>
        judgeForLayer({ ...policy, ...lists }, request),
      )
  },
})

/** Team, task and memory tools need no permission, and no mode binds them. A deny or ask rule that names one does. */
function restrictFreeTools(rules: RuleSet): void {
  const namingTools = (list: Rule[]): Rule[] => list.filter(({ kind }) => kind === 'tool')
  const named = { ...rules, deny: namingTools(rules.deny), ask: namingTools(rules.ask) }
  if (named.deny.length + named.ask.length === 0) return
  rules.swarm.hooks.onPermissionRequest.tap({ name: NAME, everyTool: true }, (request) =>
    request.access === 'none' ? (denyByRule(named, request) ?? askByRule(named, request)) : undefined,
  )
}

const readGlobs = (rules: Rule[]): string[] =>
  rules.flatMap((rule) => (rule.kind === 'path' && rule.access === 'read' ? rule.glob : []))

function install(swarm: Swarm): Policy {
  const kept = keepAlwaysRules(swarm)
  const always: Policy['always'] = () => kept.list().flatMap(readGrant)
  const policy: Policy = { swarm, allow: [], ask: [], deny: [], always, matchesPath: createPathMatcher(swarm) }
  let globs: string[] | undefined
  const hidden = (): string[] => (globs ??= readGlobs([...policy.deny, ...policy.ask]))
  // A program such as `grep -r` can't leave files out, so its folders are checked for any that a rule protects.
  const isHidden = (path: string, { roots }: MemberSpec): boolean =>
    hidden().some((glob) => policy.matchesPath(glob, path, roots, true))
  swarm.provide(sharedPolicy, policy)
  warnOfRules(policy)
  swarm.provide(alwaysRules, kept)
  swarm.provide(deniedReads, {
    any: () => hidden().length > 0,
    outside: () => outsidePlaces(swarm, hidden()),
    // Where commands are asked about, a person's yes to an `ask` rule must let the command read the file.
    has: (path, member) =>
      swarm.use(containment)?.autoAllows(member)
        ? isHidden(path, member)
        : readGlobs(policy.deny).some((glob) => policy.matchesPath(glob, path, member.roots, true)),
  })
  // A rule for an MCP tool can be tried by name, with no server running.
  swarm.tools.expect((name) => /^mcp__[\w-]+__[\w-]+$/.test(name))

  swarm.hooks.onInspect.tap(NAME, (call, member) => {
    const isDenied = hidden().length > 0 ? (path: string) => isHidden(path, member) : undefined
    if (call.toolName === 'Bash') return inspectLine(swarm, call, member, isDenied)
    return call.facts?.isUnfiltered && isDenied ? inspectSearch(swarm, call, member, isDenied) : undefined
  })
  // A config that has turned the rules off has its own way to allow calls. A layer then only takes away.
  if (swarm.layer) {
    swarm.hooks.onPermissionRequest.tap(NAME, (request) => guardLayers(policy, request))
    return policy
  }
  tellPolicy(policy)
  swarm.hooks.onPermissionRequest.tap(NAME, (request) => judge(policy, request))
  swarm.hooks.onAsk.tap(NAME, async (question, request) => {
    if (question.askedBy) return undefined
    const parts = [...new Set(uncovered([...policy.allow, ...always()], request).map(({ text }) => text.slice(0, 200)))]
    const lacking =
      parts.length > 0 && !leavesSandbox(request) ? `No rule covers: ${parts.slice(0, 5).join('; ')}` : undefined
    const reason = whyNotEnough(policy, request) ?? lacking ?? question.reason
    return { ...question, reason, ...(await offeredRules(swarm, [...policy.allow, ...always()], request)) }
  })
  return policy
}
