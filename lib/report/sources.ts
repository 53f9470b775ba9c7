import type { StoredTeam } from '../../core/index.js'
import type { Report, ReportedLanding, ReportedTask, Unlanded } from './shape.js'

export type Merging = Pick<Report, 'unmerged' | 'branches'>

/** What git knows of a team's work. */
export interface Work {
  merging(): Promise<Merging>
  unlanded(): Promise<Unlanded[]>
  /** The landings that have no record but their commit, since an older swarmup made them. */
  unrecorded(): Promise<ReportedLanding[]>
}

/** What a report needs of other plugins' state. */
export interface Sources {
  tasks(team: StoredTeam): Omit<ReportedTask, 'files' | 'checks' | 'undone'>[]
  /** Absent for a team with no work on a branch. */
  work(team: StoredTeam): Promise<Work | undefined>
}
