import { closest, distance } from 'fastest-levenshtein'
import { mcpServers } from '../../lib/services/mcp-servers.js'
import { ruleTrial, ruleWarnings } from '../../lib/services/rule-warnings.js'
import type { RuleSet } from './match.js'
import { parseRules, type Rule } from './rule.js'
import { isWide } from './wide.js'
import { fits } from './wildcard.js'

/** Names that a rule may have although no tool is listed under them. */
const UNLISTED = ['Read', 'Edit', 'Network', 'Unsandboxed', 'AgentTool']

/** Other agents' tools, and ours that does the same. */
const OURS = new Map([
  ['Agent', 'SpawnTeammate'],
  ['Task', 'SpawnTeammate'],
  ['NotebookEdit', 'Edit'],
  ['NotebookRead', 'Read'],
  ['LS', 'Glob'],
  ['PowerShell', 'Bash'],
  ['Shell', 'Bash'],
  ['TodoWrite', 'TaskCreate'],
  ['WebSearch', 'WebFetch'],
])

/** Tells of rules that name no tool when the team starts, and in `swarm doctor` and `swarm policy`. */
export function warnOfRules(rules: RuleSet): void {
  const { swarm } = rules
  const warnings = (): string[] => [
    ...new Set([...rules.deny, ...rules.ask, ...rules.allow].flatMap((rule) => warningFor(rules, rule) ?? [])),
  ]
  swarm.provide(ruleWarnings, warnings)
  swarm.provide(ruleTrial, (list, text) => {
    const tried = { ...rules, ...parseRules('permissionRules', { [list]: [text] }) }
    return { warning: tried[list].map((rule) => warningFor(tried, rule))[0], isWide: tried.allow.some(isWide) }
  })
  // Last, since a plugin may add tools in its own tap.
  swarm.hooks.onStart.tap({ name: 'permission-rules', order: 'post' }, () => {
    for (const text of warnings()) swarm.emit({ type: 'notice', level: 'warning', text })
  })
}

function warningFor({ swarm, allow }: RuleSet, rule: Rule): string | undefined {
  if (rule.kind !== 'tool') return undefined
  const { text, tool } = rule
  const names = [...swarm.tools.list().map(({ name }) => name), ...UNLISTED]
  const [, server] = /^mcp__(.+?)(?:__|$)/.exec(tool) ?? []
  // A server's tools are not listed until it runs.
  const isUnlisted = server !== undefined && !names.some((name) => name.startsWith(`mcp__${server}__`))
  const servers = swarm.use(mcpServers) ?? []
  if (isUnlisted && !servers.some((name) => fits(server.split('*'), name)))
    return `Rules name the MCP server "${server}", which the config does not have.${likely(server, servers)}`
  if (!isUnlisted && !names.some((name) => fits(tool.split('*'), name) || name.startsWith(`${tool}__`)))
    return `The rule ${text} names no tool of this team, so it matches nothing.${likely(tool, names)}`
  if (!rule.hasPattern) return undefined
  return `${tool} takes no pattern, so the rule ${text} ${allow.includes(rule) ? 'allows nothing' : 'holds for every call of it'}.`
}

function likely(name: string, known: string[]): string {
  const lowered = known.map((each) => each.toLowerCase())
  const wanted = (OURS.get(name) ?? name).toLowerCase()
  if (lowered.length === 0) return ''
  const nearest = closest(wanted, lowered)
  return distance(wanted, nearest) <= 2 ? ` Did you mean "${known[lowered.indexOf(nearest)]}"?` : ''
}
