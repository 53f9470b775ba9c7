import { resolve } from 'node:path'
import { isInside, type PermissionRequest, type Service, type Verdict } from '../../core/index.js'
import { isContained, leavesSandbox } from '../../lib/services/containment.js'
import { askIfRuleIsSpelt, runsContained } from './contained.js'
import { lineOf } from './inspect.js'
import { allowedBy, askByRule, askIfRuleMayMatch, denyByRule, uncovered, within, type RuleSet } from './match.js'
import { protectedTarget } from './protected.js'
import type { Rule } from './rule.js'

export interface Policy extends RuleSet {
  /** The rules that people added by answering "always". */
  always(): Rule[]
}

export const sharedPolicy: Service<Policy> = { name: 'permission-rules/policy' }

/** Rules, then the mode. No answer leaves the call to other plugins, and to a person. */
export function judge(policy: Policy, request: PermissionRequest): Verdict | undefined {
  const { mode, access, paths, roots, kind } = request
  const denial = denyByRule(policy, request)
  if (denial) return denial

  const line = lineOf(request)
  const isRead = line
    ? !line.doubt && uncovered([], request).length === 0
    : access === 'read' && within(roots.read, paths)
  const allowing = isRead ? undefined : allowedBy(policy, policy.allow, request)
  const contained = runsContained(policy, request)
  if (!isRead && !contained && (mode === 'plan' || (mode === 'readOnly' && (access === 'edit' || !allowing)))) {
    const next = mode === 'plan' ? ' Submit a plan first.' : ''
    return {
      behavior: 'deny',
      rule: `${mode} mode`,
      reason: `In ${mode} mode you may only read inside the workspace.${next}`,
    }
  }

  const question =
    askByRule(policy, request) ?? askIfUnsafe(policy, request, contained) ?? askIfRuleMayMatch(policy, request)
  if (question) return question
  if (leavesSandbox(request)) return judgeWayOut(policy, request)
  if (isRead)
    return {
      behavior: 'allow',
      rule: line ? 'classifier' : `${mode} mode`,
      reason: 'It only reads inside the workspace.',
    }
  if (allowing) return { behavior: 'allow', rule: allowing }
  if (contained) return { behavior: 'allow', rule: 'sandbox', reason: 'The sandbox contains it.' }
  // The sandbox is what makes bypassPermissions safe, so that mode does not open it.
  const isBypassed = mode === 'bypassPermissions' && kind !== 'sandbox_permission'
  if (isBypassed || (mode === 'acceptEdits' && access === 'edit' && paths.length > 0 && within(roots.write, paths)))
    return { behavior: 'allow', rule: `${mode} mode` }
  const always = policy.always()
  const remembered = always.length > 0 && allowedBy(policy, [...policy.allow, ...always], request)
  return remembered ? { behavior: 'allow', rule: `always ${remembered}` } : undefined
}

/** What a layer's own deny and ask rules say. */
export const judgeForLayer = (rules: RuleSet, request: PermissionRequest): Verdict | undefined =>
  denyByRule(rules, request) ?? askByRule(rules, request) ?? askIfRuleMayMatch(rules, request)

/** What keeps layers' rules whole in a team that has no `judge`. */
export function guardLayers(policy: Policy, request: PermissionRequest): Verdict | undefined {
  const target = protectedTarget(policy.swarm, request)
  if (target && policy.swarm.options.policyFiles?.some((file) => isInside(resolve(file), target)))
    return { behavior: 'ask', rule: 'protected path', reason: `It may change ${target}, which is part of the policy.` }
  return askIfRuleIsSpelt(policy, request)
}

/** Only a person or an `Unsandboxed` rule lets a command out, so this asks even if another plugin allows the call. */
function judgeWayOut(policy: Policy, request: PermissionRequest): Verdict {
  const by = (rules: Rule[]): string | undefined =>
    allowedBy(
      policy,
      rules.filter(({ unsandboxed }) => unsandboxed),
      request,
    )
  const rule = by(policy.allow)
  if (rule) return { behavior: 'allow', rule }
  const remembered = by([...policy.allow, ...policy.always()])
  if (remembered) return { behavior: 'allow', rule: `always ${remembered}` }
  return {
    behavior: 'ask',
    grantable: true,
    reason: 'It would run outside the sandbox, with your files, logins and network.',
  }
}

/** Asks about what no rule or mode may allow. */
function askIfUnsafe(policy: Policy, request: PermissionRequest, contained: boolean): Verdict | undefined {
  const ask = (rule: string, reason: string): Verdict => ({ behavior: 'ask', rule, reason })
  const target = protectedTarget(policy.swarm, request)
  if (target)
    return ask('protected path', `It may change ${target}. The team's config and state, and .git, need a person.`)
  if (request.doubt) return ask('classifier', request.doubt)
  if (contained) return askIfRuleIsSpelt(policy, request)
  const line = lineOf(request)
  if (line?.doubt) return ask('classifier', `The line can not be judged. ${line.doubt}`)
  if (line?.finds && !isContained(request))
    return ask('classifier', `It would read ${line.finds}, which a rule protects. The Grep tool leaves such files out.`)
  return undefined
}
