import type { Result, Usage } from '../../core/index.js'

/** What members spent that have since been removed, such as a coordinator's workers. */
export function remainder({ usage, members }: Pick<Result, 'usage' | 'members'>): Usage {
  const left = (key: keyof Usage): number =>
    Math.max(
      0,
      members.reduce((rest, member) => rest - (member.usage[key] ?? 0), usage[key] ?? 0),
    )
  return {
    steps: left('steps'),
    inputTokens: left('inputTokens'),
    cachedInputTokens: left('cachedInputTokens'),
    outputTokens: left('outputTokens'),
    costUsd: usage.costUsd && left('costUsd'),
  }
}
