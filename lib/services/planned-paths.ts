import type { Service } from '../../core/index.js'

export interface PlannedPaths {
  /** Whether the member's approved plan limits which files it may change. */
  bind(member: string): boolean
}

/** Provided by plans, so that a sandbox does not free a member from its plan. */
export const plannedPaths: Service<PlannedPaths> = { name: 'plans/paths' }
