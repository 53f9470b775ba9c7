import type { PermissionRequest, TeamPaths } from '../../core/index.js'
import { readOn, type Line, type Reading } from './log.js'

type Plans = ReadonlyMap<string, { text: string; at: number }>

/** Finds the last plan of a request's member that was decided on, from `since` on. The audit log keeps it through a restart. */
export function earlierPlans(
  paths: TeamPaths,
): (request: PermissionRequest, since: number) => Promise<string | undefined> {
  let last: Reading<Plans> | undefined
  return async ({ workerName }, since) => {
    last = await readOn(paths, { empty: new Map(), last }, addPlans)
    const plan = last.state.get(workerName)
    return plan && plan.at >= since ? plan.text : undefined
  }
}

function addPlans(plans: Plans, lines: Line[]): Plans {
  const added = lines
    .filter(({ bytes }) => bytes.includes('"plan_approval"'))
    .map((line) => line.entry())
    .flatMap(({ kind, workerName, detail, decidedAt }) =>
      kind === 'plan_approval' && detail ? [[workerName, { text: detail, at: decidedAt }] as const] : [],
    )
  return new Map([...plans, ...added])
}
