import * as z from 'zod'
import { options, type Usage } from '../../core/index.js'

/** What a team or a member may spend. */
export interface BudgetLimits {
  /** Input and output tokens, cached ones included. */
  maxTokens?: number
  /** Every member that calls a model then needs a price, from the catalogue or the config. */
  maxCostUsd?: number
  /** Model calls. */
  maxSteps?: number
  /** For the team, the time that a host has run, but for the time that the team was quiet. For a member, the time of its turns. */
  maxMinutes?: number
}

export const limits = {
  maxTokens: z.int().positive().optional(),
  maxCostUsd: z.number().positive().optional(),
  maxSteps: z.int().positive().optional(),
  maxMinutes: z.number().positive().optional(),
}
export const memberLimits = options(limits)
export type Spend = Partial<Record<keyof BudgetLimits, number>>

export const MINUTE_MS = 60_000
const KEYS = Object.keys(limits) as (keyof BudgetLimits)[]
const UNITS = { maxTokens: 'tokens', maxCostUsd: 'USD', maxSteps: 'steps', maxMinutes: 'minutes' }

export const spendOf = ({ inputTokens, outputTokens, costUsd, steps }: Usage): Spend => ({
  maxTokens: inputTokens + outputTokens,
  maxCostUsd: costUsd,
  maxSteps: steps,
})

export function addSpend(total: Spend, more: Spend): void {
  for (const key of KEYS) total[key] = (total[key] ?? 0) + (more[key] ?? 0)
}

export const setIn = (given: BudgetLimits): (keyof BudgetLimits)[] => KEYS.filter((key) => given[key] !== undefined)

export const reached = (given: BudgetLimits, spend: Spend): keyof BudgetLimits | undefined =>
  KEYS.find((key) => (spend[key] ?? 0) >= (given[key] ?? Infinity))

const figure = (value = 0): string =>
  value.toLocaleString('en', value < 1 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 2 })

export const against = (key: keyof BudgetLimits, given: BudgetLimits, spend: Spend): string =>
  `${figure(spend[key])} of ${figure(given[key])} ${UNITS[key]}`
