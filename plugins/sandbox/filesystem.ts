import { join } from 'node:path'
import { isInside, resolvePath, SwarmError, type MemberSpec, type Swarm } from '../../core/index.js'
import type { Filesystem } from './protocol.js'

/** What a command with these roots may read and write, as things are on disk now. */
export function filesystemFor(swarm: Swarm, roots: MemberSpec['roots'], temp: string): Filesystem {
  const { fs } = swarm.system
  const real = (path: string): string => resolvePath(fs, swarm.paths.root, path)
  const home = real(swarm.paths.home)
  const allowWrite = [...roots.write, temp].map(real)
  const allowRead = roots.read.map(real).filter((folder) => isInside(home, folder))

  function gitFiles(folder: string): string[] {
    const git = join(folder, '.git')
    // In a worktree it is a file, which says where the hooks and the config are.
    if (!fs.statSync(git, { throwIfNoEntry: false })?.isDirectory()) return [git]
    fs.mkdirSync(join(git, 'hooks'), { recursive: true })
    return ['hooks', 'config', 'config.worktree', 'worktrees'].map((name) => join(git, name))
  }
  // To guard a path that is not there, the library would put a placeholder file in the user's repo.
  const denyWrite = [...roots.write.flatMap(gitFiles), ...configMounts(swarm, allowWrite)]
    .map(real)
    .filter((path) => fs.existsSync(path))

  const team = real(swarm.paths.team)
  const exposing = [...allowWrite, ...allowRead].find((folder) => isInside(home, folder) && isInside(folder, team))
  if (exposing)
    throw new SwarmError('SANDBOX', `The sandbox can't hide the team's state in ${exposing}. Move SWARM_HOME.`)
  // The library takes such a path for a pattern, and drops it in silence.
  const pattern = [home, ...allowWrite, ...allowRead, ...denyWrite].find((path) => /[*?[\]]/.test(path))
  if (pattern) throw new SwarmError('SANDBOX', `The sandbox can't guard ${pattern}. Rename it without * ? [ or ].`)
  return { allowWrite, denyWrite, allowRead, denyRead: [home] }
}

/** The `node_modules` folders that hold a package which the config loads. */
export const installedConfig = ({ options }: Swarm): string[] => [
  ...new Set(options.configFiles.flatMap((file) => /^.*?\/node_modules(?=\/)/.exec(file) ?? [])),
]

/** One mount for a whole `node_modules` also holds its links in place, and leaves no room for a package that shadows. */
function configMounts(swarm: Swarm, writable: string[]): string[] {
  const own = swarm.options.configFiles.filter((file) => !file.includes('/node_modules/'))
  const packages = own.filter((file) => file.endsWith('/'))
  return [...installedConfig(swarm), ...own]
    .filter((path) => !packages.some((folder) => path !== folder && path.startsWith(folder)))
    .map((path) => resolvePath(swarm.system.fs, swarm.paths.root, path))
    .filter((path) => writable.some((folder) => isInside(folder, path) || isInside(path, folder)))
}
