import { resolve } from 'node:path'
import { isInside, type PermissionRequest, type Swarm, type Verdict } from '../../core/index.js'
import { lineOf } from './inspect.js'
import { allowsPart, restrictsLine, restrictsPart } from './match-command.js'
import type { PathMatcher } from './match-path.js'
import { hostOf, type Rule } from './rule.js'
import type { Part } from './shell/command.js'
import { fits } from './wildcard.js'

/** Parsed rules, and what it takes to match them. */
export interface RuleSet {
  swarm: Swarm
  allow: Rule[]
  ask: Rule[]
  deny: Rule[]
  matchesPath: PathMatcher
}

const applies = (rule: Rule, { toolName, input }: PermissionRequest): boolean =>
  !rule.unsandboxed || (toolName === 'Bash' && input.unsandboxed === true)

export function denyByRule(rules: RuleSet, request: PermissionRequest): Verdict | undefined {
  const rule = rules.deny.find((each) => restricts(rules, each, request))?.text
  return rule ? { behavior: 'deny', rule, reason: `The rule ${rule} denies it.` } : undefined
}

export function askByRule(rules: RuleSet, request: PermissionRequest): Verdict | undefined {
  const rule = rules.ask.find((each) => restricts(rules, each, request))?.text
  return rule ? { behavior: 'ask', rule, reason: `The rule ${rule} asks for it.` } : undefined
}

/** Asks about a line such as `git $VERB`, which a deny or ask rule may match once it runs. */
export function askIfRuleMayMatch({ deny, ask, swarm }: RuleSet, request: PermissionRequest): Verdict | undefined {
  const open = lineOf(request)?.parts.filter(({ unknown }) => unknown.length > 0) ?? []
  if (open.length === 0) return undefined
  const place = { cwd: lineOf(request)?.folder ?? request.cwd, home: swarm.system.env.HOME }
  const rule = [...deny, ...ask].find(
    (each) =>
      applies(each, request) && each.kind === 'command' && open.some((part) => restrictsPart(each, part, place)),
  )?.text
  return rule ? { behavior: 'ask', rule, reason: `Once its words are known, it may match ${rule}.` } : undefined
}

export const within = (folders: string[], paths: string[]): boolean =>
  paths.every((path) => folders.some((folder) => isInside(folder, path)))

/** The parts of a shell line that neither the classifier nor one of the rules allows. */
export function uncovered(rules: Rule[], request: PermissionRequest): Part[] {
  const { read } = request.roots
  const isFine = (part: Part): boolean =>
    part.wrapped ||
    (part.harmless &&
      within(read, [...part.names, ...part.searches.map(({ folder }) => folder)]) &&
      (part.names.length > 0 || within(read, [request.cwd]))) ||
    rules.some((rule) => applies(rule, request) && allowsPart(rule, part))
  return lineOf(request)?.parts.filter((part) => !isFine(part)) ?? []
}

/** The rules that together allow a call, as text. */
export function allowedBy({ matchesPath }: RuleSet, given: Rule[], request: PermissionRequest): string | undefined {
  const rules = given.filter((rule) => applies(rule, request) && !(rule.kind === 'tool' && rule.hasPattern))
  const { access, paths, roots } = request
  const whole = rules.find((rule) => matchesWhole(rule, request))
  if (whole) return whole.text
  const line = lineOf(request)
  if (line && uncovered(rules, request).length > 0) return undefined
  const used = line
    ? line.parts.flatMap((part) => (part.wrapped ? [] : (rules.find((rule) => allowsPart(rule, part)) ?? [])))
    : paths.map((path) =>
        rules.find(
          (rule) =>
            rule.kind === 'path' &&
            rule.access === access &&
            (rule.only ?? request.toolName) === request.toolName &&
            matchesPath(rule.glob, path, roots, false),
        ),
      )
  return used.length > 0 && used.every(Boolean) ? [...new Set(used.map((rule) => rule?.text))].join(', ') : undefined
}

function matchesWhole(rule: Rule, { toolName, access, input, facts }: PermissionRequest): boolean {
  if (rule.kind === 'command')
    return toolName === 'Bash' && rule.line === String(input.command).trim() && !lineOf({ facts })?.folder
  if (rule.kind === 'domain') {
    if (toolName !== rule.tool) return false
    const host = hostOf(toolName === 'Network' ? `http://${String(input.host)}` : String(input.url))
    return rule.host.startsWith('*.') ? host.endsWith(rule.host.slice(1)) : host === rule.host
  }
  if (rule.kind !== 'tool') return false
  if (rule.unsandboxed) return true
  const { tool } = rule
  const isMcp = tool.startsWith('mcp__') && (toolName.startsWith(`${tool}__`) || fits(tool.split('*'), toolName))
  return tool === toolName || isMcp || (tool === 'Edit' && access === 'edit') || (tool === 'Read' && access === 'read')
}

function restricts({ matchesPath, swarm }: RuleSet, rule: Rule, request: PermissionRequest): boolean {
  if (!applies(rule, request)) return false
  if (matchesWhole(rule, request)) return true
  const parts = lineOf(request)?.parts
  if (rule.kind === 'command')
    return (
      parts !== undefined &&
      restrictsLine(rule, String(request.input.command), parts, {
        cwd: lineOf(request)?.folder ?? request.cwd,
        home: swarm.system.env.HOME,
      })
    )
  if (rule.kind === 'tool' && parts && (rule.tool === 'Read' || rule.tool === 'Edit'))
    return parts.some(({ harmless, names, searches, writes }) =>
      rule.tool === 'Edit' ? writes.length : harmless && names.length + searches.length,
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
