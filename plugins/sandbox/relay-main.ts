// The relay: a process that owns one sandbox and its proxy. The library's manager is a singleton that can't tell
// who connects, so each member has a relay of its own.
import fs from 'node:fs'
import { join, relative, sep } from 'node:path'
import { getDefaultWritePaths, SandboxManager } from '@anthropic-ai/sandbox-runtime'
import { createRpc, isInside } from '../../core/index.js'
import { streamChannel } from '../../lib/socket/channel.js'
import { openHostPorts } from './host-ports.js'
import { hold, HOLDER, type Namespaces } from './namespaces.js'
import { cacheMounts } from './package-caches.js'
import { openParams, wrapParams, type Entrance, type Filesystem, type OpenParams } from './protocol.js'
import { socketFilterIn } from './socket-filter.js'

const end = (): void => void SandboxManager.reset().finally(() => process.exit())
process.on('SIGTERM', end).on('uncaughtException', (error) => {
  console.error(error.message)
  end()
})

const { errors } = SandboxManager.checkDependencies()
if (errors.length > 0) {
  console.error(errors.join('; '))
  process.exit(1)
}

let namespaces: Namespaces | undefined

const member = createRpc(streamChannel(process.stdin, process.stdout), (method, params) => {
  if (method === 'open') return open(openParams.parse(params))
  if (method === 'isIntact') return namespaces?.isIntact() ?? true
  if (method === 'isInUse') return namespaces?.isInUse() ?? false
  return SandboxManager.wrapWithSandbox(wrapParams.parse(params).script, 'bash')
})
member.closed.addEventListener('abort', end)

async function open({ filesystem, tmp, allowDomains, mayListen }: OpenParams): Promise<Entrance | undefined> {
  const isLinux = process.platform === 'linux'
  // On Linux the library's filter would bind only the holder, so each command gets it as it joins.
  const onMac = mayListen ? { allowUnixSockets: [tmp], allowLocalBinding: true } : {}
  const local = isLinux ? { allowAllUnixSockets: true } : onMac
  await SandboxManager.initialize(
    { network: { allowedDomains: allowDomains, deniedDomains: [], ...local }, filesystem: withoutDefaults(filesystem) },
    async ({ host, port }) => (await member.request('connect', { host, port }).catch(() => false)) === true,
  )
  if (!isLinux) return undefined

  const proxies = [SandboxManager.getLinuxHttpSocketPath(), SandboxManager.getLinuxSocksSocketPath()]
  const filter = mayListen ? undefined : socketFilterIn(process.cwd())
  const allowRead = [...filesystem.allowRead, ...[...proxies, filter].flatMap((path) => path ?? [])]
  clearMountPoints(tmp, [...allowRead, ...filesystem.allowWrite, ...getDefaultWritePaths()])
  const line = await SandboxManager.wrapWithSandbox(openHostPorts(allowDomains) + HOLDER, 'bash', {
    filesystem: withoutDefaults({ ...filesystem, allowRead }),
  })
  // The library passes a long list of mounts by a descriptor, which our namespace can't open.
  if (line.includes(' srt-args '))
    throw new Error(
      `The sandbox can't hide ${filesystem.denyRead.length} paths this long. Deny whole folders instead, or name some in sandbox({ allowRead }).`,
    )
  // The library hides /tmp behind memory. A folder takes none, and outlasts a change of sandbox.
  const onDisk = line.replace(' --tmpfs /tmp ', () => ` --bind '${tmp.replaceAll("'", `'\\''`)}' /tmp `)
  const withCaches = onDisk.replace(' --dev /dev ', (next) => cacheMounts(filesystem.denyWrite) + next)
  namespaces = await hold(withCaches, Object.values(filesystem).flat(), filter, end)
  return namespaces.entrance
}

/** What shows of the real /tmp is mounted in the private one, where an earlier command may have left a link. */
function clearMountPoints(tmp: string, paths: string[]): void {
  for (const path of paths.filter((each) => isInside('/tmp', each) && fs.existsSync(each))) {
    const [top] = relative('/tmp', path).split(sep)
    if (top) fs.rmSync(join(tmp, top), { recursive: true, force: true })
  }
}

/** The library opens a few folders of its own choice for writing. */
function withoutDefaults(filesystem: Filesystem): Filesystem {
  const unwanted = getDefaultWritePaths().filter(
    (path) =>
      !path.startsWith('/dev/') &&
      fs.existsSync(path) &&
      !filesystem.allowWrite.some((folder) => `${folder}/`.startsWith(`${path}/`)),
  )
  return { ...filesystem, denyWrite: [...filesystem.denyWrite, ...unwanted] }
}
