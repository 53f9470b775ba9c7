import { createHash } from 'node:crypto'
import { basename, relative } from 'node:path'
import * as z from 'zod'
import type { FileSystem, StoredTeam } from '../core/index.js'

/** The store in which a host notes the config that it started with. */
export const CONFIG_FILES = 'config-files'
/** `hash` is absent where there is no file to read, as for most projects' `.env`. */
export const configFile = z.object({ path: z.string(), hash: z.string().optional() })
export type ConfigFile = z.infer<typeof configFile>

/** `paths` has the config first, then the files that it loads. */
export const readConfigFiles = (fs: FileSystem, paths: string[]): ConfigFile[] =>
  paths.map((path, index) => ({ path, hash: hashOf(fs, path, index === 0 && basename(path) === 'package.json') }))

export const withoutDotenv = (paths: string[]): string[] => paths.filter((path) => !/^\.env($|\.)/.test(basename(path)))

function hashOf(fs: FileSystem, path: string, isManifest: boolean): string | undefined {
  try {
    // A password manager may serve `.env` as a pipe, and reading that would block.
    if (!fs.statSync(path, { throwIfNoEntry: false })?.isFile()) return undefined
    const text = new TextDecoder().decode(fs.readFileSync(path))
    return createHash('sha256')
      .update(isManifest ? JSON.stringify(JSON.parse(text).swarm) : text)
      .digest('hex')
  } catch {
    return undefined
  }
}

/** The paths whose content is no longer what it was. */
export function changedFiles(fs: FileSystem, before: ConfigFile[]): string[] {
  const paths = before.map(({ path }) => path)
  const now = readConfigFiles(fs, paths)
  return paths.filter((_, index) => now[index]?.hash !== before[index]?.hash)
}

/** The config files that have changed since the team started. None if it is not running. */
export const changedUnderHost = async (fs: FileSystem, team: StoredTeam): Promise<string[]> =>
  (await team.hostPid()) === undefined ? [] : changedFiles(fs, [...team.read(CONFIG_FILES, configFile)])

const MOST_NAMED = 5

const named = (root: string, paths: string[]): string =>
  paths
    .slice(0, MOST_NAMED)
    .map((path) => relative(root, path))
    .join(', ') + (paths.length > MOST_NAMED ? ` and ${paths.length - MOST_NAMED} more` : '')

export const changeNotice = (root: string, changed: string[]): string =>
  `The config has changed since the team started (${named(root, changed)}). ` +
  'The change applies at the next start: `swarm down`, then `swarm up`.'
