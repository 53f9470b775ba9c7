import { dirname, isAbsolute, join, sep } from 'node:path'
import { codeOf, SwarmError } from './errors.js'
import type { FileSystem, System } from './system.js'

// Linux gives up after as many.
const MAX_LINKS = 40

/**
 * Where a path really leads, whether or not anything is there yet. It walks as the kernel does:
 * `link/..` is the parent of the link's target, and a dangling link leads to where its target would be.
 */
export function resolvePath(fs: FileSystem, cwd: string, path: string): string {
  return follow(fs, cwd, path, join)
}

/** Where a path that a model gave to a tool leads. It may start with `~`, and spell an accent in either Unicode form. */
export const resolveTyped = ({ fs, env }: System, cwd: string, path: string): string =>
  follow(fs, cwd, expandHome(env, path), (folder, name) => asStored(fs, folder, name))

/** Reads `~` and `~/x` as a shell does. `~x` and `./~` are names. */
export function expandHome({ HOME }: System['env'], path: string): string {
  if (path !== '~' && !path.startsWith('~/')) return path
  if (!HOME) throw new SwarmError('NO_HOME', `${path} starts with ~, but HOME is not set. Give the whole path.`)
  return HOME + path.slice(1)
}

function asStored(fs: FileSystem, folder: string, name: string): string {
  const forms = [...new Set([name, name.normalize('NFC'), name.normalize('NFD')])].map((form) => join(folder, form))
  return (forms.length > 1 && forms.find((path) => fs.existsSync(path))) || join(folder, name)
}

function follow(fs: FileSystem, cwd: string, path: string, enter: (folder: string, name: string) => string): string {
  const whole = isAbsolute(path) ? path : `${cwd}${sep}${path}`
  if (isResolved(fs, whole)) return whole
  const left = whole.split(sep).toReversed()
  let current: string = sep
  let links = 0
  for (let part = left.pop(); part !== undefined; part = left.pop()) {
    if (part === '' || part === '.') continue
    const next: string = part === '..' ? dirname(current) : enter(current, part)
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
