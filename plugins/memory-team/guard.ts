import { join, sep } from 'node:path'
import { resolvePath, type PermissionRequest, type Swarm, type Verdict } from '../../core/index.js'
import { mayBeInside } from '../../lib/glob/index.js'
import { touchedFiles } from '../permission-rules/index.js'
import { placesOf } from '../../lib/worktree-places.js'

/** Denies a call that may write to the team folder, or to a worktree's copy of it, which a merge would make the real one. */
export function guardFolder(swarm: Swarm, dir: string): (request: PermissionRequest) => Verdict | undefined {
  const { fs } = swarm.system
  const { repo, folder } = placesOf(fs, swarm.name, swarm.paths)
  const inCheckout = (path: string): string =>
    repo && mayBeInside(folder, path) ? join(repo, ...path.split(sep).slice(folder.split(sep).length + 1)) : path
  return (request) => {
    const paths = touchedFiles(request).writes
    if (paths.length === 0) return undefined
    const real = resolvePath(fs, dir, '.')
    const target = paths.find((path) => mayBeInside(real, inCheckout(path)))
    if (!target) return undefined
    return { behavior: 'deny', reason: `${target} is team memory. Change it with MemoryWrite or MemoryDelete.` }
  }
}
