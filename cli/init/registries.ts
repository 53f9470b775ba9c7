import { join } from 'node:path'
import type { Project } from './project.js'

const NPM = 'registry.npmjs.org'
/** Indexes whose files lie on a second host. */
const FILE_HOSTS = new Map([
  ['pypi.org', 'files.pythonhosted.org'],
  ['index.crates.io', 'static.crates.io'],
  ['proxy.golang.org', 'sum.golang.org'],
  ['registry.yarnpkg.com', NPM],
])

/** The hosts of the URLs in a text. A URL's user, password, path and query may all hold a token, so none is kept. */
function hostsIn(text: string): string[] {
  return (text.match(/https?:\/\/[^\s"',|]+/g) ?? [])
    .flatMap((url) => (URL.canParse(url) ? [new URL(url).host] : []))
    .filter((host) => /^[\w-]+(\.[\w-]+)*(:\d+)?$/.test(host))
}

/** The hosts on those lines of a config that set one of these keys. */
const hostsOfKeys = (config: string, keys: RegExp): string[] =>
  config.split('\n').flatMap((line) => (!/^\s*[#;]/.test(line) && keys.test(line) ? hostsIn(line) : []))

const orElse = (hosts: string[], usual: string): string[] => (hosts.length > 0 ? hosts : [usual])

export const withFileHosts = (hosts: string[]): string[] => [
  ...new Set(hosts.flatMap((host) => [host, FILE_HOSTS.get(host) ?? host])),
]

export async function nodeRegistries({ ask, read, env }: Project, manager: string): Promise<string[]> {
  const own = async (): Promise<string[]> => {
    if (manager === 'bun')
      return hostsOfKeys(`${read('bunfig.toml')}\n${read(join(env.HOME ?? '', '.bunfig.toml'))}`, /registry|url|@/)
    const keys = manager === 'yarn' ? ['npmRegistryServer', 'registry'] : ['registry']
    return hostsIn((await Promise.all(keys.map((key) => ask(manager, 'config', 'get', key)))).join('\n'))
  }
  // The others read npm's files too, and npm can list the registries of scopes.
  const [listed, main] = await Promise.all([ask('npm', 'config', 'list', '--json'), manager === 'npm' ? [] : own()])
  return [
    ...(main.length > 0 ? main : orElse(hostsOfKeys(listed, /^\s*"registry":/), NPM)),
    ...hostsOfKeys(listed, /^\s*"@[^"]+:registry":/),
    // Yarn 1 fetches from the addresses in its lock file, whatever it is set to use.
    ...(manager === 'yarn' ? hostsOfKeys(read('yarn.lock'), /^\s+resolved /) : []),
    ...(manager === 'yarn' ? hostsOfKeys(read('.yarnrc.yml'), /npmRegistryServer:/) : []),
  ]
}

export async function pipRegistries({ ask, read }: Project): Promise<string[]> {
  const config = `${await ask('python3', '-m', 'pip', 'config', 'list')}\n${read('requirements.txt')}`
  return [
    ...orElse(hostsOfKeys(config, /(\.|--)index-url|^-i /), 'pypi.org'),
    ...hostsOfKeys(config, /extra-index-url/),
  ]
}

export async function uvRegistries({ read, env }: Project): Promise<string[]> {
  const set = hostsIn([env.UV_DEFAULT_INDEX, env.UV_INDEX_URL, env.UV_INDEX, env.UV_EXTRA_INDEX_URL].join(' '))
  return orElse([...set, ...hostsOfKeys(read('uv.lock'), /\b(registry|url) = /)], 'pypi.org')
}

export async function cargoRegistries({ read, env }: Project): Promise<string[]> {
  const home = env.CARGO_HOME ?? join(env.HOME ?? '', '.cargo')
  const config = ['.cargo', home]
    .flatMap((dir) => ['config.toml', 'config'].map((name) => read(join(dir, name))))
    .join('\n')
  const isReplaced = /^\s*replace-with\s*=/m.test(config)
  return [...(isReplaced ? [] : ['index.crates.io']), ...hostsOfKeys(config, /\b(registry|index)\s*=/)]
}

export const goRegistries = async ({ ask, env }: Project): Promise<string[]> =>
  hostsIn((await ask('go', 'env', 'GOPROXY')) || env.GOPROXY || 'https://proxy.golang.org')
