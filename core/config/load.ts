import { existsSync, mkdirSync, readFileSync, realpathSync } from 'node:fs'
import { createRequire } from 'node:module'
import { homedir } from 'node:os'
import { dirname, join, resolve, sep } from 'node:path'
import { parseEnv } from 'node:util'
import { codeOf, messageOf, SwarmError } from '../errors.js'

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
  const [{ cosmiconfig, defaultLoaders }, { createJiti }] = await Promise.all([import('cosmiconfig'), import('jiti')])
  const imported: string[] = []

  async function loadScript(path: string): Promise<unknown> {
    loadEnv(dirname(path))
    const jiti = createJiti(path, {
      virtualModules: modules,
      alias: fallbackZod(path),
      interopDefault: true,
      fsCache: cacheDir(),
    })
    const before = new Set(Object.keys(jiti.cache))
    try {
      const source = readText(path)
      const module = await jiti.evalModule(source, { filename: path, async: true, forceTranspile: true })
      const exported: unknown = path.endsWith('.cjs') ? module : (Object(module).default ?? module)
      if (Object.keys(Object(exported)).length === 0 && exported === module)
        throw new Error('It exports nothing. End it with `export default defineConfig({ … })`.')
      return exported
    } catch (error) {
      throw loadError(path, error)
    } finally {
      for (const name of Object.keys(jiti.cache)) {
        if (before.has(name) || name.includes(`${sep}node_modules${sep}`)) continue
        imported.push(name)
        Reflect.deleteProperty(jiti.cache, name)
      }
    }
  }

  const loadData =
    (ending: '.json' | '.yaml') =>
    (path: string): unknown => {
      try {
        return defaultLoaders[ending](path, readText(path))
      } catch (error) {
        throw loadError(path, error)
      }
    }

  const explorer = cosmiconfig('swarm', {
    searchPlaces: SEARCH_PLACES,
    // 'project' would stop at a nested package.json, which is wrong in a monorepo.
    searchStrategy: 'global',
    stopDir: resolve(sep),
    ignoreEmptySearchPlaces: false,
    cache: false,
    loaders: {
      ...Object.fromEntries(SCRIPTS.map((ending) => [ending, loadScript])),
      '.json': loadData('.json'),
      '.yaml': loadData('.yaml'),
      '.yml': loadData('.yaml'),
    },
  })
  if (file && !existsSync(resolve(cwd, file)))
    throw new SwarmError('CONFIG', `There is no config at ${resolve(cwd, file)}.`)
  const found = await (file ? explorer.load(resolve(cwd, file)) : explorer.search(cwd))
  if (!found)
    throw new SwarmError(
      'CONFIG',
      `No swarm.config.ts was found in ${cwd} or above it. Run \`swarm init\` to write one.`,
    )
  if (found.isEmpty)
    throw new SwarmError('CONFIG', `${found.filepath} is empty. Delete it and run \`swarm init\` for one that runs.`)
  const root = realpathSync(dirname(found.filepath))
  loadEnv(root)
  const files = new Set([
    realpathSync(found.filepath),
    join(root, '.env'),
    ...imported.map((name) => realpathSync(name)),
  ])
  return { config: found.config, root, files: [...files] }
}

/** A tool needs a zod schema, so a project with no zod of its own gets ours. */
function fallbackZod(config: string): Record<string, string> {
  const hasOwn = createRequire(config)
    .resolve.paths('zod')
    ?.some((dir) => existsSync(join(dir, 'zod')))
  return hasOwn ? {} : { zod: dirname(createRequire(import.meta.url).resolve('zod/package.json')) }
}

/** Compiled configs are kept where only the user can write: jiti's own choice may be the shared temp folder. */
function cacheDir(): string | false {
  const dir = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'swarmup')
  try {
    mkdirSync(dir, { recursive: true, mode: 0o700 })
    return dir
  } catch {
    return false
  }
}

const readText = (path: string): string => new TextDecoder().decode(readFileSync(path))

/** A variable that is already set wins. */
function loadEnv(dir: string): void {
  try {
    for (const [name, value] of Object.entries(parseEnv(readText(join(dir, '.env'))))) process.env[name] ??= value
  } catch (error) {
    // A Python project's `.env` is often its virtual environment.
    if (!['ENOENT', 'EISDIR'].includes(codeOf(error) ?? '')) throw loadError(join(dir, '.env'), error)
  }
}

const loadError = (path: string, cause: unknown): SwarmError =>
  new SwarmError('CONFIG', `${path} could not be loaded. ${messageOf(cause).replace(/\nRequire stack:.*/s, '')}`, {
    cause,
  })
