import { basename, join, relative } from 'node:path'
import { isInside, type PermissionRequest, type Swarm } from '../../core/index.js'
import { fold, mayBeInside } from '../../lib/glob/index.js'
import { isContained } from '../../lib/services/containment.js'
import { isInOwnCheckout } from './contained.js'
import { lineOf } from './inspect.js'

/** The first thing that a call may change among those that decide what members may do. */
export function protectedTarget(
  { paths: { root, home }, options }: Swarm,
  request: PermissionRequest,
): string | undefined {
  const parts = lineOf(request)?.parts.filter(({ harmless }) => !harmless)
  if (request.access === 'read' || (!parts && request.paths.length === 0)) return undefined
  const { write, read } = request.roots
  const configs = configsIn(root, write, options.configFiles)
  const isState = (path: string): boolean =>
    mayBeInside(home, path) && !write.some((folder) => isInside(home, folder) && isInside(folder, path))
  const isConfig = (path: string): boolean => isAmong(configs, fold(path)) || /\/swarm\.config\.\w+$/.test(fold(path))
  const isProtected = (path: string): boolean => isState(path) || isConfig(path) || /\/\.git(\/|$)/.test(fold(path))
  if (!parts) return request.paths.find(isProtected)

  // The sandbox keeps a command from .git and the team's state whatever a person answers, so nothing need be guessed.
  if (isContained(request) && !isInOwnCheckout(request.roots))
    return parts.flatMap(({ writes }) => writes).find(isConfig)

  // An unknown program may write any file that it names. Two kinds are named all the time, to be read.
  const isUsuallyRead = (path: string): boolean =>
    basename(path) === '.env' ||
    (isState(path) && read.some((folder) => isInside(home, folder) && isInside(folder, path)))
  const holds = (tree: string): boolean => [home, root, ...write, ...configs].some((path) => mayBeInside(tree, path))
  for (const { writes, trees, names, wrapped } of parts) {
    const target =
      writes.find(isProtected) ??
      trees.find(holds) ??
      (wrapped || isContained(request) ? undefined : names.find((path) => isProtected(path) && !isUsuallyRead(path)))
    if (target) return target
  }
  return undefined
}

/**
 * A node's clone and a worktree have their own copies of the config, which become the real one when merged.
 * What they install is never merged.
 */
function configsIn(root: string, workspaces: string[], files: string[]): string[] {
  const merged = files.filter((file) => !file.includes('/node_modules/'))
  const copies = workspaces.flatMap((folder) =>
    merged.map((file) => join(folder, relative(root, file), file.endsWith('/') ? '/' : '')),
  )
  return [...files, ...copies].map(fold)
}

function isAmong(configs: string[], path: string): boolean {
  // `require('rules')` prefers node_modules/rules.js to the package.
  const asPackage = `${path.replace(/(\/node_modules\/.+)\.([cm]?[jt]sx?|json|node)$/, '$1')}/`
  return configs.some((config) =>
    config.endsWith('/') ? `${path}/`.startsWith(config) || asPackage === config : path === config,
  )
}
