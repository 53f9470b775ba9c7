import type { StoredTeam } from '../../core/index.js'
import type { ReportedLanding, ReportedTask, Unlanded, Unmerged } from './shape.js'

/** What git knows of a team's work. No answer takes a git call for each landing. */
export interface Work {
  unmerged(): Promise<Unmerged | undefined>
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
