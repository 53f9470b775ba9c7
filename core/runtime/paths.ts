import { dirname, isAbsolute, join, sep } from 'node:path'
import { codeOf, SwarmError } from '../errors.js'
import type { FileSystem } from '../system.js'

// Linux gives up after as many.
const MAX_LINKS = 40

/**
 * Where a path really leads, whether or not anything is there yet. It walks as the kernel does:
 * `link/..` is the parent of the link's target, and a dangling link leads to where its target would be.
 */
export function resolvePath(fs: FileSystem, cwd: string, path: string): string {
  const whole = isAbsolute(path) ? path : `${cwd}${sep}${path}`
  if (isResolved(fs, whole)) return whole
  const left = whole.split(sep).toReversed()
  let current: string = sep
  let links = 0
  for (let part = left.pop(); part !== undefined; part = left.pop()) {
    if (part === '' || part === '.') continue
    const next: string = part === '..' ? dirname(current) : join(current, part)
    if (part === '..' || !isLink(fs, next)) {
      current = next
      continue
    }
    if (++links > MAX_LINKS) throw new SwarmError('LINK_LOOP', `${path} leads through too many symbolic links.`)
    const target = fs.readlinkSync(next)
    if (isAbsolute(target)) current = sep
    left.push(...target.split(sep).toReversed())
  }
  return current
}

/** The usual case, in one call rather than one for each folder. */
function isResolved(fs: FileSystem, path: string): boolean {
  try {
    return fs.realpathSync.native(path) === path
  } catch {
    return false
  }
}

function isLink(fs: FileSystem, path: string): boolean {
  try {
    return fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false
  } catch (error) {
    if (codeOf(error) === 'ENOTDIR' || codeOf(error) === 'EACCES') return false
    throw error
  }
}

/** Whether a resolved path is a folder, or lies in it. */
export const isInside = (folder: string, path: string): boolean =>
  path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep)
