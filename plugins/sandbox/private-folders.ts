// Linux: keeps the host's /tmp, /run and Unix sockets out of a sandbox.
import { delimiter, dirname, isAbsolute, join } from 'node:path'
import { isInside, resolvePath, type Swarm } from '../../core/index.js'
import type { Filesystem } from './protocol.js'

const PRIVATE = ['/tmp', '/run']
// A line of /proc/net/unix ends with the socket's inode and its path.
const BOUND_SOCKET = /^\S+(?: +\S+){6} (\/.*)$/gm

const isPrivate = (path: string): boolean => PRIVATE.some((folder) => path !== folder && isInside(folder, path))

const parentsOf = (path: string): string[] => (path === '/' ? [] : [dirname(path), ...parentsOf(dirname(path))])

/** Hides the private folders, but for what commands need of them: `needed`, the repo, the home folder and the programs on the PATH. */
export function withPrivateFolders(swarm: Swarm, filesystem: Filesystem, needed: string[]): Filesystem {
  const { fs, env } = swarm.system
  const { allowWrite, allowRead, denyRead } = filesystem
  const repos = parentsOf(swarm.paths.root).filter((folder) => fs.existsSync(join(folder, '.git')))
  const programs = [...(env.PATH ?? '').split(delimiter), dirname(process.execPath)]
  // A conda environment, a virtual one or an unpacked Node keeps what its programs load beside them.
  const libraries = programs.map((folder) => folder.replace(/\/bin\/?$/, '/lib')).filter((path) => fs.existsSync(path))
  const shown = [...needed, ...repos, env.HOME ?? '', ...programs, ...libraries]
    .filter((path) => isAbsolute(path))
    .map((path) => resolvePath(fs, '/', path))
    .filter((path) => isPrivate(path) && !denyRead.some((hidden) => isInside(hidden, path)))
  const readable = [...new Set([...allowRead, ...shown])]
  const isHidden = (path: string): boolean => isPrivate(path) || denyRead.some((hidden) => isInside(hidden, path))
  // The library mounts what is readable over what is writable in it. Hiding the latter has it mounted once more.
  const buried = allowWrite.filter(
    (path) => isHidden(path) && readable.some((folder) => folder !== path && isInside(folder, path)),
  )
  return { ...filesystem, allowRead: readable, denyRead: [...PRIVATE, ...buried, ...denyRead] }
}

/** The host's sockets that `filesystem` leaves in sight. A sandbox's own are not listed, as it has its own network. */
export function socketsInSight({ system: { fs } }: Swarm, filesystem: Filesystem): string[] {
  const depthIn = (folders: string[], path: string): number =>
    Math.max(0, ...folders.filter((folder) => isInside(folder, path)).map(({ length }) => length))
  const shown = [...filesystem.allowRead, ...filesystem.allowWrite]
  const isInSight = (path: string): boolean => depthIn(shown, path) >= depthIn(filesystem.denyRead, path)
  const bound = [...fs.readFileSync('/proc/net/unix', 'utf8').matchAll(BOUND_SOCKET)].map(([, path = '']) => path)
  return [...new Set(bound)].flatMap((path) => {
    try {
      const real = fs.realpathSync(path)
      // One that `allowRead` or `allowWrite` names is meant to be reached.
      return isInSight(real) && !shown.includes(real) && fs.statSync(real).isSocket() ? [real] : []
    } catch {
      return []
    }
  })
}

/** The PATH with links resolved where they lie in a private folder, as on NixOS or under fnm. */
export const pathInside = ({ system: { fs } }: Swarm, PATH: string): string =>
  PATH.split(delimiter)
    .map((folder) => (isAbsolute(folder) && isPrivate(folder) ? resolvePath(fs, '/', folder) : folder))
    .join(delimiter)
