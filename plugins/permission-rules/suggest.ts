import { resolve } from 'node:path'
import type { AuditEntry, PermissionRequest, Team } from '../../core/index.js'
import { KEY } from './inspect.js'
import { denyByRule, type RuleSet } from './match.js'
import { parseRule, parseRules } from './rule.js'
import { readLine } from './shell/line.js'

export interface Suggestion {
  rule: string
  /** The past prompts that it would have saved, some perhaps only with another of the suggestions. */
  saved: number
  /** How many of them a person approved. Nobody answered the others. */
  approved: number
  example: string
}

export interface Suggestions {
  /** The prompts in the log. */
  prompts: number
  /** Those that today's policy would still ask, and that nobody rejected. */
  open: number
  /** Those that all the suggestions together would have saved. */
  saved: number
  suggestions: Suggestion[]
}

/** What the queue answers as when no person does. */
const NOBODY = new Set(['approvalTimeout', 'unattended member', '--approvals deny', '(host)'])

const isRejected = ({ behavior, decidedBy }: AuditEntry): boolean => behavior === 'deny' && !NOBODY.has(decidedBy)

/** Proposes allow rules for past prompts. A saving is counted by putting the call to the whole policy, with the rules added. */
export async function suggestRules(team: Team, policy: RuleSet, log: Iterable<AuditEntry>): Promise<Suggestions> {
  const rejected: PermissionRequest[] = []
  const open: { past: AuditEntry; rules: string[] }[] = []
  let prompts = 0
  for (const past of log) {
    if (!past.asked || past.kind === 'plan_approval') continue
    prompts++
    if (isRejected(past)) {
      rejected.push(past.toolName === 'Bash' ? withLine(team, past) : past)
      continue
    }
    const now = await team.recheck(past)
    if (now.behavior === 'ask')
      open.push({ past, rules: (past.toolName === 'Bash' ? now.similarRules : now.rules) ?? [] })
  }

  const touchesRejected = (rule: string): boolean => {
    // What was rejected in the sandbox is no better outside it.
    const { deny } = parseRules('swarm policy suggest', { deny: [rule.replace(/^Unsandboxed\(/, 'Bash(')] })
    return rejected.some((request) => denyByRule({ ...policy, deny }, request))
  }
  const candidates = new Set([...new Set(open.flatMap(({ rules }) => rules))].filter((rule) => !touchesRejected(rule)))

  const found = new Map<string, Suggestion>()
  let saved = 0
  const { length } = policy.allow
  for (const { past, rules } of open) {
    if (rules.length === 0 || !rules.every((rule) => candidates.has(rule))) continue
    policy.allow.push(...rules.map((rule) => parseRule(rule)))
    const { behavior } = await team.recheck(past).finally(() => policy.allow.splice(length))
    if (behavior !== 'allow') continue
    saved++
    for (const rule of rules) {
      const suggestion = found.get(rule) ?? { rule, saved: 0, approved: 0, example: past.description }
      suggestion.saved++
      suggestion.approved += Number(past.behavior === 'allow')
      found.set(rule, suggestion)
    }
  }
  return { prompts, open: open.length, saved, suggestions: [...found.values()].toSorted((a, b) => b.saved - a.saved) }
}

/** Reads a past shell line again, since the log's own reading of it may be an older version's. */
function withLine({ system: { fs, env } }: Team, past: AuditEntry): PermissionRequest {
  const { command, cwd } = past.input
  const line = readLine(String(command), fs, resolve(past.cwd, typeof cwd === 'string' ? cwd : '.'), env.HOME)
  return { ...past, facts: { [KEY]: line } }
}
