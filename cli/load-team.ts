import { basename, join, resolve } from 'node:path'
import { defaultHome, loadConfig, projectDir } from '../core/internal.js'
import { createFetch } from '../system/fetch.js'
import * as swarmup from '../index.js'
import * as plugins from '../plugins/index.js'
import * as testing from '../testing/index.js'
import { reserveStdout } from './json-events.js'
import { withListedPlugins } from './listed-plugins.js'

interface Loading extends Pick<swarmup.TeamOptions, 'ui' | 'home' | 'movedFrom'> {
  file?: string
  /** Team keys from the command line. */
  overrides?: Record<string, unknown>
}

const nodeFetch = fetch

/** Executes the project's config. The team is not started. */
export async function loadTeam({ file, overrides = {}, ...options }: Loading = {}): Promise<swarmup.Team> {
  // Users' model objects call the global fetch. This process is ours, so theirs goes the way that ours does.
  globalThis.fetch = createFetch(process.env, nodeFetch)
  const modules = { swarmup, 'swarmup/plugins': plugins, 'swarmup/testing': testing }
  // Absolute, since workers start in other folders. It is put back in case the config loads variables of its own.
  const policy = process.env.SWARM_POLICY && resolve(process.env.SWARM_POLICY)
  const { config: written, root, files } = await loadConfig({ cwd: process.cwd(), file, modules })
  if (policy) process.env.SWARM_POLICY = policy
  else delete process.env.SWARM_POLICY
  const config = withListedPlugins(written, files[0])
  const given = Object.entries(overrides).filter(([, value]) => value !== undefined)
  const merged: swarmup.TeamConfig = given.length > 0 ? { ...Object(config), ...Object.fromEntries(given) } : config
  return swarmup.createTeam(merged, { ...options, cwd: root, configFiles: files })
}

/** `loadTeam` of a verb's context. */
export async function loadForVerb(options: swarmup.LoadTeamOptions = {}): Promise<swarmup.Team> {
  const { file, overrides, stateFolder } = options
  if (options.reserveStdout) reserveStdout()
  const top = defaultHome(process.env)
  const home = stateFolder && join(top, stateFolder, basename(projectDir(top, process.cwd())))
  const team = await loadTeam({ file, overrides, home })
  // It resolves once every plugin has been applied.
  await team.commands.all()
  return team
}
