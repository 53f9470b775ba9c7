import { delimiter, isAbsolute } from 'node:path'
import { isInside, resolvePath, type Env, type FileSystem, type Swarm } from '../core/index.js'

/**
 * The `PATH` without what lies in `folders`, for a program that we start unasked and outside the sandbox.
 * npx puts the project's node_modules/.bin first, where a member's command could leave a program of that name.
 */
export function pathOutside({ fs, env }: Pick<Swarm['system'], 'fs' | 'env'>, folders: string[]): string {
  const isOutside = (path: string): boolean => !folders.some((folder) => isInside(folder, path))
  return (env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && isOutside(folder) && isOutside(resolvePath(fs, '/', folder)))
    .join(delimiter)
}

/** `env` with the project's own programs last on its `PATH`, for a program whose settings may call on them. */
export function withProjectLast<Variables extends Env>(fs: FileSystem, env: Variables, root: string): Variables {
  if (!env.PATH) return env
  return { ...env, PATH: [pathOutside({ fs, env }, [root]), env.PATH].filter(Boolean).join(delimiter) }
}
