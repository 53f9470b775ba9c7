import * as z from 'zod'
import { options, type Usage } from '../../core/index.js'

export const limits = {
  /** Input and output tokens, cached ones included. */
  maxTokens: z.int().positive().optional(),
  /** Every model member then needs a price, from the catalogue or the config. */
  maxCostUsd: z.number().positive().optional(),
  /** Model calls. */
  maxSteps: z.int().positive().optional(),
  /** For the team, the time that a host has run. For a member, the time of its turns. */
  maxMinutes: z.number().positive().optional(),
}
export const memberLimits = options(limits)
export type Limits = z.output<typeof memberLimits>
export type Spend = Partial<Record<keyof Limits, number>>

export const MINUTE_MS = 60_000
const KEYS = Object.keys(limits) as (keyof Limits)[]
const UNITS = { maxTokens: 'tokens', maxCostUsd: 'USD', maxSteps: 'steps', maxMinutes: 'minutes' }

export const spendOf = ({ inputTokens, outputTokens, costUsd, steps }: Usage): Spend => ({
  maxTokens: inputTokens + outputTokens,
  maxCostUsd: costUsd,
  maxSteps: steps,
})

export function addSpend(total: Spend, more: Spend): void {
  for (const key of KEYS) total[key] = (total[key] ?? 0) + (more[key] ?? 0)
}

export const setIn = (given: Limits): (keyof Limits)[] => KEYS.filter((key) => given[key] !== undefined)

export const reached = (given: Limits, spend: Spend): keyof Limits | undefined =>
  KEYS.find((key) => (spend[key] ?? 0) >= (given[key] ?? Infinity))

const figure = (value = 0): string =>
  value.toLocaleString('en', value < 1 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 2 })

export const against = (key: keyof Limits, given: Limits, spend: Spend): string =>
  `${figure(spend[key])} of ${figure(given[key])} ${UNITS[key]}`
