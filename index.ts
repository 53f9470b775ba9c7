import type { Team, TeamConfig, TeamOptions } from './core/index.js'
import * as core from './core/index.js'
import { buildTeam, loadPolicies } from './core/internal.js'
import { auditStamp } from './plugins/audit-stamp/index.js'
import { addCheck } from './plugins/final-check/index.js'
import * as published from './plugins/index.js'
import { standardPrompts } from './plugins/prompts/index.js'
import { roleFiles } from './plugins/role-file/index.js'
import { keepRun } from './plugins/standard-report.js'
import { standardPlugins } from './plugins/standard.js'
import { findTeam } from './system/find-team.js'
import { isVirtual, systemWith } from './system/real-system.js'

export * from './core/index.js'
// In place of core's own, which must be given a system.
export { findTeam }

/** Checks a config and applies its plugins, with the standard ones. Nothing is written or started until `run`. */
export function createTeam(config: TeamConfig, options: TeamOptions = {}): Team {
  const system = systemWith(options)
  const virtual = isVirtual(system)
  const modules = { swarmup: { ...core, createTeam, findTeam }, 'swarmup/plugins': published }
  const policies = virtual
    ? []
    : loadPolicies({ SWARM_POLICY: system.env.SWARM_POLICY || process.env.SWARM_POLICY }, modules)
  const plugins = { basePlugins: [auditStamp(), standardPrompts(), roleFiles()], standardPlugins: standardPlugins() }
  return buildTeam(config, { system, virtual, policies, ...plugins, addCheck, keepRun }, options)
}
