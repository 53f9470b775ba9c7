import { resolve } from 'node:path'
import { isInside, type PermissionRequest, type Swarm, type Verdict } from '../../core/index.js'
import { lineOf } from './inspect.js'
import { allowsPart, restrictsPart } from './match-command.js'
import type { PathMatcher } from './match-path.js'
import { protectedTarget } from './protected.js'
import { hostOf, type Rule } from './rule.js'
import type { Part } from './shell/command.js'

export interface Policy {
  swarm: Swarm
  allow: Rule[]
  ask: Rule[]
  deny: Rule[]
  /** Those that people added by answering "always". */
  always(): Rule[]
  matchesPath: PathMatcher
}

/** Rules, then the mode. No answer leaves the call to other plugins, and to a person. */
export function judge(policy: Policy, request: PermissionRequest): Verdict | undefined {
  const { mode, access, paths, roots, kind } = request
  const denying = policy.deny.find((rule) => restricts(policy, rule, request))
  if (denying) return { behavior: 'deny', rule: denying.text, reason: `The rule ${denying.text} denies it.` }

  const line = lineOf(request)
  const isRead = line
    ? !line.doubt && uncovered([], request).length === 0
    : access === 'read' && within(roots.read, paths)
  const allowing = isRead ? undefined : allowedBy(policy, policy.allow, request)
  if (!isRead && (mode === 'plan' || (mode === 'readOnly' && (access === 'edit' || !allowing)))) {
    const next = mode === 'plan' ? ' Submit a plan first.' : ''
    return {
      behavior: 'deny',
      rule: `${mode} mode`,
      reason: `In ${mode} mode you may only read inside the workspace.${next}`,
    }
  }

  const question = explicitAsk(policy, request)
  if (question) return { behavior: 'ask', ...question }
  if (isRead)
    return {
      behavior: 'allow',
      rule: line ? 'classifier' : `${mode} mode`,
      reason: 'It only reads inside the workspace.',
    }
  if (allowing) return { behavior: 'allow', rule: allowing }
  // The sandbox is what makes bypassPermissions safe, so that mode does not open it.
  const isBypassed = mode === 'bypassPermissions' && kind !== 'sandbox_permission'
  if (isBypassed || (mode === 'acceptEdits' && access === 'edit' && paths.length > 0 && within(roots.write, paths)))
    return { behavior: 'allow', rule: `${mode} mode` }
  const always = policy.always()
  const remembered = always.length > 0 && allowedBy(policy, [...policy.allow, ...always], request)
  return remembered ? { behavior: 'allow', rule: `always ${remembered}` } : undefined
}

function explicitAsk(policy: Policy, request: PermissionRequest): { rule: string; reason: string } | undefined {
  const asking = policy.ask.find((rule) => restricts(policy, rule, request))
  if (asking) return { rule: asking.text, reason: `The rule ${asking.text} asks for it.` }
  const target = protectedTarget(policy.swarm, request)
  if (target)
    return {
      rule: 'protected path',
      reason: `It may change ${target}. The team's config and state, and .git, need a person.`,
    }
  if (request.doubt) return { rule: 'classifier', reason: request.doubt }
  const line = lineOf(request)
  if (line?.doubt) return { rule: 'classifier', reason: `The line can not be judged. ${line.doubt}` }
  if (line?.finds)
    return {
      rule: 'classifier',
      reason: `It would read ${line.finds}, which a rule protects. The Grep tool leaves such files out.`,
    }
  const open = line?.parts.filter(({ unknown }) => unknown.length > 0) ?? []
  const possible =
    open.length > 0 && [...policy.deny, ...policy.ask].find((rule) => open.some((part) => restrictsPart(rule, part)))
  return possible
    ? { rule: possible.text, reason: `Once its words are known, it may match ${possible.text}.` }
    : undefined
}

const within = (folders: string[], paths: string[]): boolean =>
  paths.every((path) => folders.some((folder) => isInside(folder, path)))

/** The parts of a shell line that neither the classifier nor one of the rules allows. */
export function uncovered(rules: Rule[], request: PermissionRequest): Part[] {
  const { read } = request.roots
  const isFine = (part: Part): boolean =>
    part.wrapped ||
    (part.harmless &&
      within(read, [...part.names, ...part.searches.map(({ folder }) => folder)]) &&
      (part.names.length > 0 || within(read, [request.cwd]))) ||
    rules.some((rule) => allowsPart(rule, part))
  return lineOf(request)?.parts.filter((part) => !isFine(part)) ?? []
}

/** The rules that together allow a call, as text. */
function allowedBy(policy: Policy, rules: Rule[], request: PermissionRequest): string | undefined {
  const { access, paths, roots } = request
  const whole = rules.find((rule) => matchesWhole(rule, request))
  if (whole) return whole.text
  const line = lineOf(request)
  if (line && uncovered(rules, request).length > 0) return undefined
  const used = line
    ? line.parts.flatMap((part) => (part.wrapped ? [] : (rules.find((rule) => allowsPart(rule, part)) ?? [])))
    : paths.map((path) =>
        rules.find(
          (rule) => rule.kind === 'path' && rule.access === access && policy.matchesPath(rule.glob, path, roots, false),
        ),
      )
  return used.length > 0 && used.every(Boolean) ? [...new Set(used.map((rule) => rule?.text))].join(', ') : undefined
}

function matchesWhole(rule: Rule, { toolName, access, input }: PermissionRequest): boolean {
  if (rule.kind === 'command')
    return toolName === 'Bash' && rule.line === String(input.command).trim() && input.cwd === undefined
  if (rule.kind === 'domain') {
    if (toolName !== rule.tool) return false
    const host = hostOf(toolName === 'Network' ? `http://${String(input.host)}` : String(input.url))
    return rule.host.startsWith('*.') ? host.endsWith(rule.host.slice(1)) : host === rule.host
  }
  if (rule.kind !== 'tool') return false
  const { text } = rule
  const isServer = text.startsWith('mcp__') && toolName.startsWith(`${text.replace(/__\*$/, '')}__`)
  return (
    text === toolName || isServer || (text === 'Edit' && access === 'edit') || (text === 'Read' && access === 'read')
  )
}

function restricts({ matchesPath, swarm }: Policy, rule: Rule, request: PermissionRequest): boolean {
  if (matchesWhole(rule, request)) return true
  const parts = lineOf(request)?.parts
  if (rule.kind === 'command') return parts?.some((part) => restrictsPart(rule, part) === 'yes') ?? false
  if (rule.kind === 'tool' && parts && (rule.text === 'Read' || rule.text === 'Edit'))
    return parts.some(({ harmless, names, searches, writes }) =>
      rule.text === 'Edit' ? writes.length : harmless && names.length + searches.length,
    )
  if (rule.kind !== 'path') return false
  const { access, input, cwd, roots } = request
  const isMatch = (path: string): boolean => matchesPath(rule.glob, path, roots, true)
  if (parts)
    return parts.some(({ names, spelt, writes }) =>
      rule.access === 'edit'
        ? writes.some(isMatch)
        : names.some(isMatch) || spelt.some((path) => !names.includes(path) && isMatch(path)),
    )
  // An edit shows what a file holds, so a file that may not be read may not be edited. A link's own name counts too.
  if (rule.access === 'edit' && access === 'read') return false
  if (request.paths.some(isMatch)) return true
  const { HOME = '' } = swarm.system.env
  return (
    typeof input.file_path === 'string' &&
    isMatch(
      resolve(
        cwd,
        input.file_path.replace(/^~\//, () => `${HOME}/`),
      ),
    )
  )
}
