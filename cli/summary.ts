import type { Result } from '../core/index.js'
import { remainder } from '../lib/report/remainder.js'
import { rulesToPaste } from '../lib/rules-to-paste.js'
import { indent, oneLine, table, USAGE_HEADS, usageCells } from '../lib/table/index.js'

const HEADLINES: Record<Result['status'], string> = {
  done: 'Done.',
  stopped: 'Stopped. `swarm up` goes on from here.',
  failed: 'Failed. Once the cause is mended, `swarm up` goes on from here.',
  stalled: 'Stalled: work is open or has not landed, and nobody can move.',
  budget: 'A budget was reached. Raise it, and `swarm up` goes on from here.',
  needs_approval:
    'Needs approval. Add the rules that you agree with to permissionRules({ allow }), and run `swarm up` again.',
}

/** What a person reads when the run ends. */
export function summary({ status, reason, text, usage, members, denied, auditHash }: Result): string {
  const rows = [...members, { name: '(removed)', usage: remainder({ usage, members }) }]
  const active = rows.filter((member) => member.usage.steps > 0)
  const refusals = denied.map(({ member, description, rules, reason: why }) => {
    const remedy =
      rules.length > 0 ? `allow with: ${oneLine(rulesToPaste(rules))}` : `no rule can allow it: ${oneLine(why ?? '')}`
    return `  ${member}: ${oneLine(description)}\n    ${remedy}`
  })
  const parts = [
    text && `The lead's last words:\n${indent(text)}`,
    usage.steps > 0 &&
      table([
        ['MEMBER', ...USAGE_HEADS],
        ...active.map((member) => [member.name, ...usageCells(member.usage)]),
        ['total', ...usageCells(usage)],
      ]),
    refusals.length > 0 && `Refused, since nobody could be asked:\n${[...new Set(refusals)].join('\n')}`,
    auditHash && `The audit log's last hash: ${auditHash}`,
    [HEADLINES[status], reason && status !== 'needs_approval' && indent(reason)].filter(Boolean).join('\n'),
  ]
  return `\n${parts.filter(Boolean).join('\n\n')}`
}
