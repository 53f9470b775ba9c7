import { createFetch, loadConfig } from '../core/internal.js'
import * as swarmup from '../index.js'
import * as plugins from '../plugins/index.js'
import * as testing from '../testing/index.js'

interface Loading extends Pick<swarmup.TeamOptions, 'ui' | 'home' | 'movedFrom'> {
  file?: string
  /** Team keys from the command line. */
  overrides?: Record<string, unknown>
  /** Changes the config, which is not yet checked. `source` is its file. */
  adapt?(config: swarmup.TeamConfig, source?: string): swarmup.TeamConfig
}

const nodeFetch = fetch

/** Executes the project's config. The team is not started. */
export async function loadTeam({ file, overrides = {}, adapt, ...options }: Loading = {}): Promise<swarmup.Team> {
  // Users' model objects call the global fetch. This process is ours, so theirs goes the way that ours does.
  globalThis.fetch = createFetch(process.env, nodeFetch)
  const modules = { swarmup, 'swarmup/plugins': plugins, 'swarmup/testing': testing }
  const { config, root, files } = await loadConfig({ cwd: process.cwd(), file, modules })
  const given = Object.entries(overrides).filter(([, value]) => value !== undefined)
  const merged: swarmup.TeamConfig = given.length > 0 ? { ...Object(config), ...Object.fromEntries(given) } : config
  return swarmup.createTeam(adapt?.(merged, files[0]) ?? merged, { ...options, cwd: root, configFiles: files })
}
