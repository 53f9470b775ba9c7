// The relay: a process that owns one SandboxManager and its proxy. Its arguments are the allowed domains.
// The manager is a singleton that can't tell who connects, so a relay serves one command at a time.
import { existsSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { getDefaultWritePaths, SandboxManager } from '@anthropic-ai/sandbox-runtime'
import { toRelay, type Filesystem, type FromRelay } from './protocol.js'

const send = (message: FromRelay): void => void process.stdout.write(`${JSON.stringify(message)}\n`)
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

const waiting = new Map<number, (allowed: boolean) => void>()
let count = 0
await SandboxManager.initialize(
  {
    network: { allowedDomains: process.argv.slice(2), deniedDomains: [] },
    filesystem: { allowWrite: [], denyWrite: [], denyRead: [] },
  },
  ({ host, port }) =>
    new Promise<boolean>((resolve) => {
      waiting.set(++count, resolve)
      send({ type: 'connect', id: count, host, port })
    }),
)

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

for await (const text of createInterface({ input: process.stdin })) {
  const message = toRelay.parse(JSON.parse(text))
  if (message.type === 'answer') {
    waiting.get(message.id)?.(message.allowed)
    waiting.delete(message.id)
  } else {
    SandboxManager.cleanupAfterCommand()
    const filesystem = withoutDefaults(message.filesystem)
    send({ type: 'wrapped', line: await SandboxManager.wrapWithSandbox(message.script, 'bash', { filesystem }) })
  }
}
end()
