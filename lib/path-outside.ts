import { delimiter, isAbsolute } from 'node:path'
import { isInside, resolvePath, type Swarm } from '../core/index.js'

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
