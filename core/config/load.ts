import { existsSync, realpathSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import type { PublicExplorer } from 'cosmiconfig'
import { codeOf, messageOf, SwarmError } from '../errors.js'
import { userHome } from '../user.js'
import { loadDotenv } from './dotenv.js'
import { loadedFiles } from './loaded-files.js'
import { readText, runScript } from './script.js'

const SCRIPTS = ['.ts', '.mts', '.js', '.mjs', '.cjs']
const SEARCH_PLACES = [
  ...[...SCRIPTS, '.json', '.yaml', '.yml'].map((ending) => `swarm.config${ending}`),
  'package.json',
]

export interface LoadedConfig {
  /** Not yet checked. */
  config: unknown
  /** The config's folder. */
  root: string
  /** The config first, then the `.env` beside it and the project's files that it imports. */
  files: string[]
}

export interface ConfigSearch {
  cwd: string
  /** A path that replaces the search. */
  file?: string
  /** Modules that a config can import even where the project has no `node_modules`. */
  modules: Record<string, unknown>
}

/** Finds the config at or above `cwd`, loads the `.env` beside it into `process.env`, and executes it. */
export async function loadConfig({ cwd, file, modules }: ConfigSearch): Promise<LoadedConfig> {
  if (file && !existsSync(resolve(cwd, file)))
    throw new SwarmError('CONFIG', `There is no config at ${resolve(cwd, file)}.`)
  const imported: string[] = []
  const explorer = await createExplorer(async (path) => {
    await loadEnv(dirname(path))
    return runScript(path, modules, imported)
  })
  let found = await (file ? explorer.load(resolve(cwd, file)) : explorer.search(cwd))
  // cosmiconfig's own ways up either stop at a nested package.json, or end in a config in the home folder.
  for (let dir = cwd; !found && dir !== dirname(dir); dir = dirname(dir)) found = await explorer.search(dirname(dir))
  if (!found)
    throw new SwarmError(
      'CONFIG',
      `No swarm.config.ts was found in ${cwd} or above it. Run \`swarm init\` to write one.`,
    )
  if (found.isEmpty || Object.keys(Object(found.config)).length === 0) {
    throw new SwarmError(
      'CONFIG',
      `${found.filepath} exports nothing. For a config that runs, delete it and run \`swarm init\`.`,
    )
  }
  const root = realpathSync(dirname(found.filepath))
  await loadEnv(root)
  // A config that is no script still runs on the project's swarmup.
  if (imported.length === 0) imported.push(...loadedFiles([realpathSync(found.filepath)], () => undefined))
  return {
    config: found.config,
    root,
    files: [...new Set([realpathSync(found.filepath), join(root, '.env'), ...imported])],
  }
}

async function createExplorer(loadScript: (path: string) => Promise<unknown>): Promise<PublicExplorer> {
  const { cosmiconfig, defaultLoaders } = await withSomeHome(() => import('cosmiconfig'))
  const { '.json': loadJson, '.yaml': loadYaml } = defaultLoaders
  const loaders: Record<string, (path: string) => unknown> = {
    ...Object.fromEntries(SCRIPTS.map((ending) => [ending, loadScript])),
    '.json': (path) => loadJson(path, readText(path)),
    '.yaml': (path) => loadYaml(path, readText(path)),
    '.yml': (path) => loadYaml(path, readText(path)),
  }
  const explained =
    (load: (path: string) => unknown) =>
    async (path: string): Promise<unknown> => {
      try {
        return await load(path)
      } catch (error) {
        throw loadError(path, error)
      }
    }
  return withoutMetaConfig(() =>
    cosmiconfig('swarm', {
      searchPlaces: SEARCH_PLACES,
      searchStrategy: 'none',
      ignoreEmptySearchPlaces: false,
      cache: false,
      loaders: Object.fromEntries(Object.entries(loaders).map(([ending, load]) => [ending, explained(load)])),
    }),
  )
}

/**
 * `cosmiconfig()` first looks for settings of its own in the current folder, and no option turns that off. It would execute
 * an unrelated `.config/config.js`, and throw on a package.json with a byte-order mark. So for that one synchronous call
 * it is given a path that is no folder. `chdir` would not do: it can't always go back, and it moves file work in flight.
 */
function withoutMetaConfig<T>(create: () => T): T {
  const { cwd } = process
  process.cwd = () => process.execPath
  try {
    return create()
  } finally {
    process.cwd = cwd
  }
}

/** cosmiconfig asks for the home folder as it is imported, and throws for a user who has none. Our search never uses it. */
async function withSomeHome<T>(load: () => Promise<T>): Promise<T> {
  if (userHome()) return load()
  process.env.HOME = '/'
  return load().finally(() => delete process.env.HOME)
}

async function loadEnv(dir: string): Promise<void> {
  try {
    await loadDotenv(join(dir, '.env'), process.env)
  } catch (error) {
    // A Python project's `.env` is often its virtual environment.
    if (!['ENOENT', 'EISDIR'].includes(codeOf(error) ?? '')) throw loadError(join(dir, '.env'), error)
  }
}

const loadError = (path: string, cause: unknown): SwarmError =>
  new SwarmError('CONFIG', `${path} could not be loaded. ${messageOf(cause).replace(/\nRequire stack:.*/s, '')}`, {
    cause,
  })
