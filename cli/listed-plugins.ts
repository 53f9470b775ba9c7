import { messageOf, SwarmError, type Plugin } from '../core/index.js'
import { suggest } from '../core/internal.js'
import * as exported from '../plugins/index.js'

const NOT_PLUGINS = [
  'acpAgent',
  'compileRules',
  'currentMember',
  'findSecrets',
  'hostMethods',
  'paneBackend',
  'touchedFiles',
]
/** These would pass over a `with` in silence. */
const WITHOUT_OPTIONS = [
  'approvalCli',
  'catalogue',
  'control',
  'inProcessBackend',
  'iterm2Backend',
  'maskSecrets',
  'plans',
  'teamTools',
  'tmuxBackend',
  'workspaceTools',
]

/** What `use` can name. Each plugin checks its own options. */
export const factories = new Map(
  Object.entries(exported).filter(([name]) => !NOT_PLUGINS.includes(name)) as [string, (options?: unknown) => Plugin][],
)

const isMap = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

/** Turns each `{ use, with }` of a config's `plugins` into the plugin. The rest is left for the config's own check. */
export function withListedPlugins(config: unknown, source = 'The config'): unknown {
  if (!isMap(config) || !Array.isArray(config.plugins)) return config
  const problems: string[] = []

  function make(entry: unknown, path: string): unknown {
    if (Array.isArray(entry)) return entry.map((inner, index) => make(inner, `${path}[${index}]`))
    if (entry && typeof entry === 'string') problems.push(`  - ${path}: Write it as { use: ${JSON.stringify(entry)} }.`)
    if (!isMap(entry) || 'apply' in entry) return entry
    try {
      return pluginOf(entry)
    } catch (error) {
      return problems.push(`  - ${path}: ${messageOf(error)}`)
    }
  }

  const plugins = make(config.plugins, 'plugins')
  if (problems.length > 0) throw new SwarmError('CONFIG', `${source} is not valid:\n${problems.join('\n')}`)
  return { ...config, plugins }
}

function pluginOf({ use, with: given, ...rest }: Record<string, unknown>): Plugin {
  if (typeof use !== 'string')
    throw new Error(
      'Expected a plugin: { name, apply(swarm) }, or one of swarmup/plugins as { use: NAME, with: OPTIONS }.',
    )
  const factory = factories.get(use)
  if (!factory)
    throw new Error(`swarmup/plugins has no plugin ${JSON.stringify(use)}. ${suggest(use, [...factories.keys()])}`)
  const [stray] = Object.keys(rest)
  if (stray !== undefined)
    throw new Error(`Unknown key ${JSON.stringify(stray)}. The options of ${use} go under "with".`)
  const options = given ?? {}
  if (!isMap(options)) throw new Error(`"with" must be a map of the options of ${use}.`)
  if (WITHOUT_OPTIONS.includes(use) && Object.keys(options).length > 0) throw new Error(`${use} takes no options.`)
  return factory(options)
}
