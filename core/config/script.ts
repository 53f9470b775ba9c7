import { existsSync, mkdirSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { userHome } from '../user.js'
import { loadedFiles, readText } from './loaded-files.js'

export { readText }

/** Executes a TypeScript or JavaScript config, and adds the files and packages that it loads to `imported`. */
export async function runScript(path: string, modules: Record<string, unknown>, imported: string[]): Promise<unknown> {
  const { evaluate, finish } = openScript(path, modules, imported)
  return finish(await evaluate(true))
}

/** The same, for a caller that can't wait. The script may have no top-level `await`. */
export function runScriptSync(path: string, modules: Record<string, unknown>, imported: string[]): unknown {
  const { evaluate, finish } = openScript(path, modules, imported)
  return finish(evaluate(false))
}

function openScript(path: string, modules: Record<string, unknown>, imported: string[]) {
  const { createJiti } = createRequire(import.meta.url)('jiti') as typeof import('jiti')
  const alias = fallbackZod(path)
  const jiti = createJiti(path, { virtualModules: modules, alias, fsCache: cacheDir() })
  const before = new Set(Object.keys(jiti.cache))
  return {
    evaluate: (async: boolean): unknown =>
      jiti.evalModule(readText(path), { filename: path, async, forceTranspile: true }),
    finish(module: unknown): unknown {
      // jiti loads its compiler only when its cache misses.
      const loaded = Object.keys(jiti.cache).filter(
        (name) => !before.has(name) && !name.includes('/node_modules/jiti/'),
      )
      imported.push(
        ...loadedFiles([path, ...loaded], (name, from) => {
          if (name in modules || name in alias) return undefined
          const url = jiti.esmResolve(name, { parentURL: pathToFileURL(from), try: true })
          return url?.startsWith('file:') ? fileURLToPath(url) : undefined
        }),
      )
      return Object(module).default ?? module
    },
  }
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
  const home = userHome()
  const caches = process.env.XDG_CACHE_HOME || (home && join(home, '.cache'))
  if (!caches) return false
  const dir = join(caches, 'swarmup')
  try {
    mkdirSync(dir, { recursive: true, mode: 0o700 })
    return dir
  } catch {
    return false
  }
}
