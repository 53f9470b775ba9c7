import type { Team, TeamConfig, TeamOptions } from './core/index.js'
import { buildTeam } from './core/internal.js'
import { standardPlugins } from './plugins/standard.js'

export * from './core/index.js'

/** Checks a config and applies its plugins, with the standard ones. Nothing is written or started until `run`. */
export const createTeam = (config: TeamConfig, options?: TeamOptions): Team =>
  buildTeam(config, standardPlugins(), options)
