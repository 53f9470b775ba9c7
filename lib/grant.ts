import { SwarmError, type Answer, type PermissionRequest } from '../core/index.js'

/** What a person asks for beside a yes, in any of the UIs. */
export interface GrantChoice {
  always?: boolean
  similar?: boolean
  rule?: string
  /** Such as `8h`. */
  for?: string
}

const UNITS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 }

/** The fields of an answer that make the grant. */
export function grantOf(
  { always, similar, rule, for: span }: GrantChoice,
  request?: PermissionRequest,
): Pick<Answer, 'always' | 'rules' | 'forMs'> {
  const count = [always, similar, rule !== undefined].filter(Boolean).length
  if (count > 1) throw new SwarmError('USAGE', 'Choose one of "always", "similar" and a rule of your own.')
  if (count === 0 && span !== undefined)
    throw new SwarmError('USAGE', 'A time limits a grant. Add "always", "similar" or a rule of your own.')
  if (count === 0) return {}
  if (similar && request && !request.similarRules?.length)
    throw new SwarmError(
      'NO_RULE',
      `"Similar" is not offered for request ${request.id}. Approve it once, or give a rule.`,
    )
  const rules = similar ? (request?.similarRules ?? []) : rule === undefined ? undefined : [rule.trim()]
  return { always: true, ...(rules && { rules }), ...(span !== undefined && { forMs: millisecondsOf(span) }) }
}

function millisecondsOf(span: string): number {
  const [, count, unit = ''] = /^(\d{1,5}(?:\.\d+)?) ?([smhd])$/.exec(span.trim()) ?? []
  const ms = Math.round(Number(count) * (UNITS[unit] ?? 0))
  if (ms > 0) return ms
  throw new SwarmError('USAGE', `${JSON.stringify(span)} is not a length of time. Write 90s, 30m, 8h or 7d.`)
}
