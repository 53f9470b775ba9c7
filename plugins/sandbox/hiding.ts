import { delimiter, dirname, isAbsolute, join } from 'node:path'
import { isInside, resolvePath, SwarmError, type Command, type MemberSpec, type Swarm } from '../../core/index.js'
import { deniedReads } from '../../lib/services/containment.js'
import { loginPaths, settingsFiles, withoutLogins } from './credentials.js'
import { deniedFinder } from './denied-files.js'
import { withoutSecrets } from './environment.js'
import { gitShim } from './git-shim.js'
import { expandHome, type Settings } from './options.js'
import type { Filesystem } from './protocol.js'

interface Confined {
  command: Command
  filesystem: Filesystem
}

// Each is a mount, and bubblewrap takes only so many arguments.
const MOST_HIDDEN = 1000

/**
 * Applies the user's exceptions to one member's commands, and under `autoAllow` hides credentials and denied files.
 * It keeps stand-ins in `dir`, which commands must not be able to write.
 */
export function hider(
  swarm: Swarm,
  spec: MemberSpec,
  given: Settings,
  dir: string,
): (open: Confined) => Promise<Confined> {
  const { fs, env } = swarm.system
  const from = (root: string, path: string): string => resolvePath(fs, root, expandHome(swarm.system, path))
  const real = (path: string): string => from(swarm.paths.root, path)
  const exists = (path: string): boolean => fs.existsSync(path)
  const rules = swarm.use(deniedReads)
  const findDenied = deniedFinder(fs, (path) => rules?.has(path, spec) ?? false)
  const roots = [...spec.roots.read, ...spec.roots.write].map(real)
  // A relative path is meant in the member's copy of the project too.
  const named = (paths: string[]): string[] =>
    paths.flatMap((path) => [real(path), ...spec.roots.write.map((root) => from(root, path))])
  const [allowRead, allowWrite] = [named(given.allowRead), given.allowWrite.map(real)]
  const isExcepted = (path: string): boolean => allowRead.some((open) => isInside(open, path))
  const standIns = real(dir)
  const written = new Map<string, string>()

  function standIn(name: string, text: string): string {
    const path = join(standIns, name)
    if (written.get(name) === text) return path
    fs.mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
    // A running command may be reading the old one.
    fs.writeFileSync(`${path}.new`, text, { mode: 0o700 })
    fs.renameSync(`${path}.new`, path)
    written.set(name, text)
    return path
  }

  function textOf(path: string): string {
    try {
      return new TextDecoder().decode(fs.readFileSync(path))
    } catch {
      return ''
    }
  }

  /** The files of settings that hold a login, and the variables that point their tools to a copy without it. */
  function cleanSettings(): { paths: string[]; variables: Record<string, string> } {
    const result = { paths: [] as string[], variables: {} as Record<string, string> }
    for (const { paths, variables } of settingsFiles(env)) {
      const files = paths.filter(exists).map((path) => ({ path, text: textOf(path) }))
      const secret = files.filter(({ path, text }) => withoutLogins(text) !== text && !isExcepted(real(path)))
      if (secret.length === 0) continue
      result.paths.push(...secret.map(({ path }) => path))
      const clean = files.map(({ text }) => withoutLogins(text)).join('\n')
      for (const name of variables) result.variables[name] = standIn(name.toLowerCase(), clean)
    }
    return result
  }

  function checkoutOf(path: string): string[] {
    if (exists(join(path, '.git'))) return [path]
    return path === dirname(path) ? [] : checkoutOf(dirname(path))
  }

  function pathWithShim(PATH: string, hidden: string[]): string {
    const checkouts = [...new Set([...new Set(hidden.map(dirname))].flatMap(checkoutOf))]
    const git = PATH.split(delimiter)
      .filter(isAbsolute)
      .map((folder) => join(folder, 'git'))
      .find(exists)
    if (!git || checkouts.length === 0) return PATH
    return [dirname(standIn('bin/git', gitShim(git, checkouts, hidden))), PATH].join(delimiter)
  }

  return async ({ command, filesystem }) => {
    const open = { ...filesystem, allowWrite: [...filesystem.allowWrite, ...allowWrite] }
    if (!given.hides) return { command, filesystem: open }

    const settings = cleanSettings()
    const denied = rules?.any() ? await findDenied([...roots, ...rules.outside().map(real)]) : []
    const logins = [...loginPaths(swarm), ...settings.paths]
    const hidden = [...new Set([...logins, ...denied].filter(exists).map(real))].filter(
      // A variable or a link may name /dev/null, the home folder, or a virtual environment called .env.
      (path) =>
        !isExcepted(path) &&
        !isInside('/dev', path) &&
        !(path.endsWith('/.env') && exists(join(path, 'pyvenv.cfg'))) &&
        (denied.includes(path) || ![real(env.HOME ?? '/'), ...roots].some((kept) => isInside(path, kept))),
    )
    if (hidden.length > MOST_HIDDEN)
      throw new SwarmError(
        'SANDBOX',
        `The sandbox can hide ${MOST_HIDDEN} paths, and the Read rules deny ${hidden.length}, such as ${hidden.at(-1)}. Deny whole folders instead, or name some in sandbox({ allowRead }).`,
      )

    fs.mkdirSync(standIns, { recursive: true, mode: 0o700 })
    const variables = { ...withoutSecrets(command.env, given.allowEnv), ...settings.variables }
    if (variables.PATH) variables.PATH = pathWithShim(variables.PATH, hidden)
    const reopened = allowRead.filter((path) => exists(path) && hidden.some((folder) => isInside(folder, path)))
    const gitFolders = spec.roots.write.map((root) => real(join(root, '.git'))).filter(exists)
    return {
      command: { ...command, env: variables },
      filesystem: {
        allowWrite: open.allowWrite,
        denyWrite: [...open.denyWrite.filter((path) => !gitFolders.some((git) => isInside(git, path))), ...gitFolders],
        allowRead: [...open.allowRead, standIns, ...reopened],
        // The library reads these as patterns, in which `?` matches the character itself.
        denyRead: [...open.denyRead, ...hidden.map((path) => path.replace(/[*[\]]/g, '?'))],
      },
    }
  }
}
