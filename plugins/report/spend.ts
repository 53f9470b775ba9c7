import type { TeamStatus, Usage } from '../../core/index.js'
import { remainder } from '../../lib/report/remainder.js'
import type { RunFacts } from '../../lib/report/shape.js'

export const spendOf = (status: TeamStatus): RunFacts['members'] =>
  [...status.members, { name: '(removed)', model: undefined, usage: remainder(status) }]
    .filter(({ usage }) => usage.steps > 0)
    .map(({ name, model, usage }) => ({ name, model, usage }))

export function totalOf(spenders: { usage: Usage }[]): Usage {
  const sum = (key: keyof Usage): number => spenders.reduce((total, { usage }) => total + (usage[key] ?? 0), 0)
  return {
    inputTokens: sum('inputTokens'),
    cachedInputTokens: sum('cachedInputTokens'),
    outputTokens: sum('outputTokens'),
    steps: sum('steps'),
    costUsd: spenders.some(({ usage }) => usage.costUsd !== undefined) ? sum('costUsd') : undefined,
  }
}
