import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { type AuditEntry, type Decision, type Mode, type Team, type VerbContext } from '../../core/index.js'
import { auditEntry, auditPath, readLog } from '../../core/internal.js'
import { changedUnderHost, changeNotice } from '../../lib/config-changes.js'
import { mcpServers } from '../../lib/services/mcp-servers.js'
import { ruleWarnings } from '../../lib/services/rule-warnings.js'
import { findTeam } from '../../system/find-team.js'
import { print, printAll, UsageError } from '../exit.js'
import { rulesToPaste } from '../../lib/rules-to-paste.js'
import { oneLine } from '../../lib/table/index.js'

interface Common {
  config?: string
  json?: boolean
}

const INPUTS = new Map<string, (arg: string) => Record<string, unknown>>([
  ['Bash', (command) => ({ command })],
  ['Read', (file_path) => ({ file_path })],
  ['Write', (file_path) => ({ file_path, content: '' })],
  ['Edit', (file_path) => ({ file_path, old_string: 'old', new_string: 'new' })],
  ['Glob', (pattern) => ({ pattern })],
  ['Grep', (path) => ({ pattern: '.', path })],
  ['WebFetch', (url) => ({ url })],
])

function inputOf(tool: string, arg = '{}'): Record<string, unknown> {
  try {
    return INPUTS.get(tool)?.(arg) ?? JSON.parse(arg)
  } catch {
    throw new UsageError(
      `For ${[...INPUTS.keys()].join(', ')}, ARG is the command, path or URL. For ${tool}, give its input as JSON.`,
    )
  }
}

function checkServer(team: Team, tool: string): void {
  const servers = team.use(mcpServers)
  const [, server] = /^mcp__(.+?)__/.exec(tool) ?? []
  if (servers && server && !servers.includes(server))
    throw new UsageError(`No MCP server is named "${server}". The config has: ${servers.join(', ') || 'none'}.`)
}

export async function check(
  args: Common & { tool: string; arg?: string; as?: string; mode?: Mode; unsandboxed?: boolean },
  { loadTeam }: VerbContext,
): Promise<void> {
  const { arg, as, mode, unsandboxed } = args
  const tool = [...INPUTS.keys()].find((name) => name.toLowerCase() === args.tool.toLowerCase()) ?? args.tool
  if (unsandboxed && tool !== 'Bash') throw new UsageError('--unsandboxed is for Bash only.')
  if (arg === undefined && INPUTS.has(tool))
    throw new UsageError(`Name what ${tool} would get: swarm policy check ${tool} ARG`)
  const input = unsandboxed ? { ...inputOf(tool, arg), unsandboxed } : inputOf(tool, arg)
  const team = await loadTeam({ file: args.config, reserveStdout: true })
  const decision = await team.check(tool, input, { as, mode })
  checkServer(team, tool)
  for (const text of team.use(ruleWarnings)?.() ?? []) console.error(`warning: ${oneLine(text)}`)
  const stored = findTeam({ cwd: team.paths.root })
  const changed = stored ? await changedUnderHost(team.system.fs, stored) : []
  if (changed.length > 0)
    console.error(`warning: ${oneLine(changeNotice(team.paths.root, changed))} This answer is by the new config.`)
  const { behavior, decidedBy, reason = '', rules = [] } = decision
  if (args.json) return void print(JSON.stringify({ ...decision, reason }))
  const lines = [
    `${behavior}, by ${decidedBy}`,
    reason,
    rules.length > 0 ? `Allow it with: ${rulesToPaste(rules)}` : '',
  ]
  if (decision.similarRules) lines.push(`Allow similar calls with: ${decision.similarRules.join(', ')}`)
  print(lines.filter(Boolean).map(oneLine).join('\n'))
}

export async function replay(
  args: Common & { log?: string; strict?: boolean },
  { loadTeam }: VerbContext,
): Promise<number> {
  const team = await loadTeam({ file: args.config, reserveStdout: true })
  const path = args.log ? resolve(args.log) : auditPath(team.paths)
  if (!existsSync(path)) throw new UsageError(`There is no audit log at ${path}. Name one with --log.`)
  let [total, changes] = [0, 0]
  for (const past of readLog(team.system.fs, path, auditEntry)) {
    if (past.kind === 'plan_approval') continue
    total++
    const now = await team.recheck(past)
    const was = past.asked ? 'ask' : past.behavior
    if (now.behavior === was || isSameGrant(past, now)) continue
    changes++
    const { id, workerName, toolName, description } = past
    const line = args.json
      ? JSON.stringify({ id, workerName, toolName, description, was, ...now })
      : oneLine(`${was} → ${now.behavior}  ${workerName}: ${description}  (${now.decidedBy})`)
    if (!(await printAll([line]))) break
  }
  if (!args.json) print(`${changes} of ${total} decisions change.`)
  return args.strict && changes > 0 ? 1 : 0
}

/** What a person granted, by a plan or by "always", is no change of policy, whether or not it holds today. */
const isSameGrant = (past: AuditEntry, now: Decision): boolean =>
  (/^(plans|permission-rules: always)\b/.test(past.askedBy ?? past.decidedBy) &&
    now.behavior !== 'deny' &&
    (now.decidedBy === 'default' || past.asked === true)) ||
  (past.asked === true && now.decidedBy.startsWith('permission-rules: always'))
