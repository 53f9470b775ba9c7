// The relay: a process that owns one SandboxManager and its proxy. Its arguments are the allowed domains.
// The manager is a singleton that can't tell who connects, so a relay serves one command at a time.
import { existsSync } from 'node:fs'
import { getDefaultWritePaths, SandboxManager } from '@anthropic-ai/sandbox-runtime'
import { createRpc } from '../../core/index.js'
import { streamChannel } from '../../lib/socket/channel.js'
import { wrapParams, type Filesystem } from './protocol.js'

const end = (): void => void SandboxManager.reset().finally(() => process.exit())
process.on('SIGTERM', end).on('uncaughtException', (error) => {
  console.error(error.message)
  end()
})

// Without its seccomp filter the library only warns, and leaves Unix sockets open.
const { errors, warnings } = SandboxManager.checkDependencies()
if (errors.length + warnings.length > 0) {
  console.error([...errors, ...warnings].join('; '))
  process.exit(1)
}

await SandboxManager.initialize(
  {
    network: { allowedDomains: process.argv.slice(2), deniedDomains: [] },
    filesystem: { allowWrite: [], denyWrite: [], denyRead: [] },
  },
  async ({ host, port }) => (await member.request('connect', { host, port }).catch(() => false)) === true,
)

const member = createRpc(streamChannel(process.stdin, process.stdout), (_wrap, params) => {
  const { script, filesystem } = wrapParams.parse(params)
  SandboxManager.cleanupAfterCommand()
  return SandboxManager.wrapWithSandbox(script, 'bash', { filesystem: withoutDefaults(filesystem) })
})
member.closed.addEventListener('abort', end)

/** The library opens a few folders of its own choice for writing. */
function withoutDefaults(filesystem: Filesystem): Filesystem {
  const unwanted = getDefaultWritePaths().filter(
    (path) =>
      !path.startsWith('/dev/') &&
      existsSync(path) &&
      !filesystem.allowWrite.some((folder) => `${folder}/`.startsWith(`${path}/`)),
  )
  return { ...filesystem, denyWrite: [...filesystem.denyWrite, ...unwanted] }
}
