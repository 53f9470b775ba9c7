import * as z from 'zod'
import type { MemberSpec } from './spec.js'
import type { Same } from './same.js'

/** What one model call took. `inputTokens` includes those read from and written to the provider's cache. */
export interface StepUsage {
  inputTokens: number
  outputTokens: number
  cachedInputTokens?: number
  cacheWriteTokens?: number
  /** For an agent that reports its own cost. */
  costUsd?: number
}

/** What a member or a team has spent. */
export interface Usage {
  /** Includes `cachedInputTokens`. */
  inputTokens: number
  cachedInputTokens: number
  outputTokens: number
  /** Model calls. */
  steps: number
  /** Present only where a price is known. */
  costUsd?: number
}

const tokens = z.number().nonnegative()

export const stepUsage = z.object({
  inputTokens: tokens,
  outputTokens: tokens,
  cachedInputTokens: tokens.optional(),
  cacheWriteTokens: tokens.optional(),
  costUsd: z.number().nonnegative().optional(),
})
true satisfies Same<z.output<typeof stepUsage>, StepUsage>

export const usage = z.object({
  inputTokens: tokens,
  cachedInputTokens: tokens,
  outputTokens: tokens,
  steps: tokens,
  costUsd: z.number().optional(),
})
true satisfies Same<z.output<typeof usage>, Usage>

export const NO_USAGE: Usage = Object.freeze({ inputTokens: 0, cachedInputTokens: 0, outputTokens: 0, steps: 0 })

export function addUsage(a: Usage, b: Usage): Usage {
  const sum: Usage = {
    inputTokens: a.inputTokens + b.inputTokens,
    cachedInputTokens: a.cachedInputTokens + b.cachedInputTokens,
    outputTokens: a.outputTokens + b.outputTokens,
    steps: a.steps + b.steps,
  }
  if (a.costUsd !== undefined || b.costUsd !== undefined) sum.costUsd = (a.costUsd ?? 0) + (b.costUsd ?? 0)
  return sum
}

export function priceStep(step: StepUsage, price: MemberSpec['price']): Usage {
  const { inputTokens, outputTokens, cachedInputTokens = 0, cacheWriteTokens = 0 } = step
  const counted: Usage = { inputTokens, cachedInputTokens, outputTokens, steps: 1 }
  if (!price) return step.costUsd === undefined ? counted : { ...counted, costUsd: step.costUsd }
  const plain = Math.max(0, inputTokens - cachedInputTokens - cacheWriteTokens)
  const tier = price.tiers?.toSorted((a, b) => a.above - b.above).findLast(({ above }) => inputTokens > above)
  const { input, cachedInput = input, cacheWrite = input, output } = tier ?? price
  const cost = plain * input + cachedInputTokens * cachedInput + cacheWriteTokens * cacheWrite + outputTokens * output
  return { ...counted, costUsd: cost / 1e6 }
}
