import { existsSync, mkdirSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join, sep } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import type { Jiti } from 'jiti'
import { userHome } from '../user.js'

const RELATIVE_IMPORT = /\b(?:from|import|require)\s*\(?\s*['"](\.\.?\/[^'"]+)['"]/g

export const readText = (path: string): string => new TextDecoder().decode(readFileSync(path))

/** Executes a TypeScript or JavaScript config, and adds the project's files that it imports to `imported`. */
export async function runScript(path: string, modules: Record<string, unknown>, imported: string[]): Promise<unknown> {
  const { createJiti } = await import('jiti')
  const jiti = createJiti(path, { virtualModules: modules, alias: fallbackZod(path), fsCache: cacheDir() })
  const before = new Set(Object.keys(jiti.cache))
  const module: unknown = await jiti.evalModule(readText(path), { filename: path, async: true, forceTranspile: true })
  const loaded = new Set([path, ...Object.keys(jiti.cache).filter((name) => !before.has(name) && isOwn(name))])
  for (const file of loaded) for (const next of importsOf(jiti, file)) loaded.add(next)
  imported.push(...loaded)
  return Object(module).default ?? module
}

const isOwn = (path: string): boolean => !path.includes(`${sep}node_modules${sep}`)

/** Node loads plain ES modules itself, and keeps no list of them, so their imports are read from their text. */
const importsOf = (jiti: Jiti, file: string): string[] =>
  [...readText(file).matchAll(RELATIVE_IMPORT)]
    .flatMap(([, name = '']) => jiti.esmResolve(name, { parentURL: pathToFileURL(file), try: true }) ?? [])
    .map((url) => fileURLToPath(url))
    .filter(isOwn)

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
