import { dirname, isAbsolute, join } from 'node:path'
import type { Swarm } from '../../core/index.js'

type System = Pick<Swarm['system'], 'fs' | 'env'>

/** Each variable that moves a tool's cache, and the folder that it gets. */
const FOLDERS = {
  XDG_CACHE_HOME: 'xdg',
  XDG_STATE_HOME: 'state',
  npm_config_cache: 'npm',
  PNPM_HOME: 'pnpm',
  pnpm_config_store_dir: 'pnpm/store',
  YARN_GLOBAL_FOLDER: 'yarn',
  BUN_INSTALL_CACHE_DIR: 'bun',
  COREPACK_HOME: 'corepack',
  PIP_CACHE_DIR: 'pip',
  UV_CACHE_DIR: 'uv',
  UV_TOOL_DIR: 'uv-tools',
  CARGO_HOME: 'cargo',
  GOPATH: 'go',
  GOMODCACHE: 'go/pkg/mod',
  GOCACHE: 'go-build',
}

/** Moved only if the user has set them: the first two are second spellings, and Yarn's would override a project's own cache. */
const IF_SET = { NPM_CONFIG_CACHE: 'npm', npm_config_store_dir: 'pnpm/store', YARN_CACHE_FOLDER: 'yarn/cache' }

/** Corepack rewrites this file when it downloads a newer version, so a link to it would fail. */
const COREPACK_DEFAULTS = 'corepack/lastKnownGood.json'

const SETTINGS = {
  // With its new cache, npm would ask its registry for news of itself at every `npm test`.
  npm_config_update_notifier: 'false',
  // The cache and the workspace are two mounts, so uv would warn at each install that it can't link them.
  UV_LINK_MODE: 'copy',
}

/**
 * Makes `folder` a member's tool caches, and returns the variables that send tools there.
 * The user's own caches are never written: a command could leave code in them that later runs outside the sandbox.
 */
export function cachesIn({ fs, env }: System, folder: string): Record<string, string> {
  // Only while it is new. Later a command may have left links in it, which we would follow outside the sandbox.
  if (fs.mkdirSync(folder, { recursive: true, mode: 0o700 }) !== undefined) {
    for (const [name, target] of borrowed({ fs, env })) {
      fs.mkdirSync(dirname(join(folder, name)), { recursive: true })
      if (name === COREPACK_DEFAULTS) fs.writeFileSync(join(folder, name), fs.readFileSync(target))
      else fs.symlinkSync(target, join(folder, name))
    }
  }
  const moved = [...Object.entries(FOLDERS), ...Object.entries(IF_SET).filter(([variable]) => env[variable])]
  return { ...Object.fromEntries(moved.map(([variable, name]) => [variable, join(folder, name)])), ...SETTINGS }
}

/** The user's settings and programs that lie in the folders we move. They are linked, so what the sandbox hides stays hidden. */
function borrowed({ fs, env }: System): [name: string, target: string][] {
  const cache = env.XDG_CACHE_HOME || join(env.HOME ?? '', '.cache')
  const cargo = env.CARGO_HOME || join(env.HOME ?? '', '.cargo')
  const corepack = env.COREPACK_HOME || join(cache, 'node/corepack')

  function namesIn(folder: string): string[] {
    try {
      return fs.readdirSync(folder).filter((name) => !name.startsWith('.'))
    } catch {
      return []
    }
  }
  const link = (ours: string, theirs: string, names = namesIn(theirs)): [string, string][] =>
    names.map((name) => [join(ours, name), join(theirs, name)])

  return [
    ...link('cargo', cargo, ['config', 'config.toml', 'credentials', 'credentials.toml']),
    ...link('corepack', corepack, ['lastKnownGood.json']),
    // A link for each version, so that another can be downloaded beside them.
    ...['npm', 'pnpm', 'yarn'].flatMap((tool) => link(`corepack/v1/${tool}`, join(corepack, 'v1', tool))),
    ...['ms-playwright', 'Cypress'].flatMap((tool) => link(`xdg/${tool}`, join(cache, tool))),
  ].filter(([, target]) => isAbsolute(target) && fs.existsSync(target))
}
