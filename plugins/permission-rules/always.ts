import * as z from 'zod'
import { SwarmError, type MemberSpec, type Mode, type Service, type Swarm } from '../../core/index.js'
import { containment } from '../../lib/services/containment.js'
import { revocationRecorder } from './revocations.js'
import { parseRule, parseRules, type Rule } from './rule.js'

const entry = z.object({
  rule: z.string(),
  by: z.string(),
  at: z.number(),
  until: z.number().optional(),
  written: z.boolean().optional(),
  revoked: z.boolean().optional(),
})

/** A rule that a person added with an answer. */
export interface AlwaysRule {
  rule: string
  /** Who answered. */
  by: string
  /** When, in milliseconds since the epoch. */
  at: number
  /** When it ends, if it does. */
  until?: number
  /** It is read as a rule in the config is. In a rule that was made from a call, a `*` is the shell's and no wildcard. */
  written?: boolean
  /** Set on the line of the log that takes the rule back. */
  revoked?: boolean
}

/** The rules that people added with their answers. */
export interface AlwaysRules {
  list(): AlwaysRule[]
  /** The rule ends at once. Resolves when that is in the audit log too. */
  revoke(rule: string, by: string): Promise<void>
}

export const alwaysRules: Service<AlwaysRules> = { name: 'permission-rules/always' }

export const readGrant = ({ rule, written }: Pick<AlwaysRule, 'rule' | 'written'>): Rule[] =>
  written ? parseRules('a grant', { allow: [rule] }).allow : [{ ...parseRule(rule), inAnyFolder: true }]

/** The logs are read at each use and only ever appended to, so another process can take a rule back from a running team. */
export function keepAlwaysRules(swarm: Swarm): AlwaysRules {
  // A release that knows only `always` would read an expiring rule as permanent, and fail on a written one.
  const exact = swarm.store('always', entry, swarm.paths.permissions)
  const others = swarm.store('grants', entry, swarm.paths.permissions)
  const record = revocationRecorder(swarm)
  function list(): AlwaysRule[] {
    const kept = new Map<string, AlwaysRule>()
    for (const log of [exact, others]) {
      const live = new Map<string, AlwaysRule>()
      for (const line of log.read()) {
        if (line.revoked) live.delete(line.rule)
        else if (endOf(line) > Date.now() && endOf(line) >= endOf(live.get(line.rule))) live.set(line.rule, line)
      }
      for (const [rule, line] of live) if (endOf(line) >= endOf(kept.get(rule))) kept.set(rule, line)
    }
    return [...kept.values()]
  }

  swarm.hooks.onApprovalAnswer.tap('permission-rules', ({ rules = [] }) => {
    for (const rule of rules) {
      if (swarm.secrets.redact(rule) !== rule) throw new SwarmError('NO_RULE', 'A rule may not hold a key.')
      readGrant({ rule, written: true })
    }
    return undefined
  })
  swarm.hooks.onEvent.tap('permission-rules', async (event) => {
    if (event.type !== 'approval' || !event.request.answer?.always) return
    const { by, forMs, rules: written } = event.request.answer
    const at = Date.now()
    const terms = { by, at, ...(forMs && { until: at + forMs }), ...(written && { written: true }) }
    const grants = (written ?? event.request.rules ?? []).map((rule) => ({ rule, ...terms }))
    for (const grant of grants) {
      const { rule, until } = grant
      const description = until ? `${rule}, until ${new Date(until).toISOString()}` : rule
      swarm.auditLog.note({ note: 'grant', by, description, input: { rule, until } }, event.request)
      ;(written || forMs ? others : exact).append(grant)
    }
    await tellMembers(swarm, grants)
  })
  return {
    list,
    revoke(rule, by) {
      if (!list().some((kept) => kept.rule === rule))
        throw new SwarmError('UNKNOWN_RULE', `${rule} is not an "always" rule. \`swarm policy always\` lists them.`)
      for (const log of [exact, others]) log.append({ rule, by, at: Date.now(), revoked: true })
      const recorded = record({ rule, by })
      // A caller that does not wait must not be ended by a rejection.
      recorded.catch(() => {})
      return recorded
    },
  }
}

const endOf = (grant: AlwaysRule | undefined): number => (grant ? (grant.until ?? Infinity) : 0)

async function tellMembers(swarm: Swarm, grants: AlwaysRule[]): Promise<void> {
  const until = grants[0]?.until
  const readers = swarm.members.list().filter(({ state }) => state !== 'stopped' && state !== 'failed')
  await Promise.all(
    readers.map(async ({ name, mode }) => {
      const { spec } = swarm.members.get(name)
      const rules = grants.flatMap(readGrant).flatMap((rule) => (holdsFor(swarm, rule, spec, mode) ? rule.text : []))
      if (rules.length === 0) return
      const text = `A person has allowed this${until ? ` until ${new Date(until).toISOString()}` : ''}: ${rules.join(', ')}`
      await swarm.send({ type: 'team_permission_update', to: name, text, data: { rules }, delivery: 'silent' })
    }),
  )
}

/** No grant lifts a mode that only reads, or gives a member a tool that it lacks. */
const holdsFor = (swarm: Swarm, rule: Rule, spec: MemberSpec, mode: Mode): boolean =>
  mode !== 'plan' && mode !== 'readOnly' && isUsedBy(swarm, rule, spec)

/** Whether the member has a tool that the rule is about. */
export function isUsedBy(swarm: Swarm, rule: Rule, spec: MemberSpec): boolean {
  if (rule.unsandboxed && !swarm.use(containment)?.covers(spec)) return false
  const name = rule.text.replace(/\(.*/s, '')
  const tools = USED_BY.get(name) ?? [name]
  return (
    !spec.tools || spec.tools.some((tool) => tools.includes(tool) || tool.startsWith(`${name.replace(/__\*$/, '')}__`))
  )
}

const USED_BY = new Map([
  ['Unsandboxed', ['Bash']],
  ['Network', ['Bash']],
  ['Edit', ['Edit', 'Write']],
  ['Write', ['Edit', 'Write']],
  ['Read', ['Read', 'Grep', 'Glob']],
])
