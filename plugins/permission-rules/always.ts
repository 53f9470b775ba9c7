import * as z from 'zod'
import { LEAD, SwarmError, type Service, type Swarm } from '../../core/index.js'

const entry = z.object({ rule: z.string(), by: z.string(), at: z.number(), revoked: z.boolean().optional() })

/** A rule that a person added by answering "always". */
export interface AlwaysRule {
  rule: string
  /** Who answered. */
  by: string
  /** When, in milliseconds since the epoch. */
  at: number
  /** Set on the line of the log that takes the rule back. */
  revoked?: boolean
}

/** The rules that people added by answering "always". */
export interface AlwaysRules {
  list(): AlwaysRule[]
  revoke(rule: string, by: string): void
}

export const alwaysRules: Service<AlwaysRules> = { name: 'permission-rules/always' }

/** The log is read at each use and only ever appended to, so another process can take a rule back from a running team. */
export function keepAlwaysRules(swarm: Swarm): AlwaysRules {
  const log = swarm.store('always', entry, swarm.paths.permissions)
  const list = (): AlwaysRule[] =>
    [...new Map([...log.read()].map((line) => [line.rule, line])).values()].filter(({ revoked }) => !revoked)

  swarm.hooks.onEvent.tap('permission-rules', async (event) => {
    if (event.type !== 'approval' || !event.request.answer?.always) return
    const { rules = [], answer } = event.request
    for (const rule of rules) log.append({ rule, by: answer.by, at: Date.now() })
    const text = `A person has allowed this for the whole team: ${rules.join(', ')}`
    const readers = swarm.members.list().filter(({ state }) => state !== 'stopped' && state !== 'failed')
    await Promise.all(
      readers.map(({ name }) =>
        swarm.send({ type: 'team_permission_update', from: LEAD, to: name, text, data: { rules }, delivery: 'silent' }),
      ),
    )
  })
  return {
    list,
    revoke(rule, by) {
      if (!list().some((kept) => kept.rule === rule))
        throw new SwarmError('UNKNOWN_RULE', `${rule} is not an "always" rule. \`swarm policy always\` lists them.`)
      log.append({ rule, by, at: Date.now(), revoked: true })
    },
  }
}
