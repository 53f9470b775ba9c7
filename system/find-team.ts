import type { FindTeamOptions, StoredTeam } from '../core/index.js'
import { findTeam as findIn } from '../core/index.js'
import { realSystem } from './real-system.js'

/** The team that last ran in the project at or above `cwd`. Reading it never executes the config. */
export const findTeam = ({ system = realSystem, ...where }: FindTeamOptions = {}): StoredTeam | undefined =>
  findIn({ ...where, system })
