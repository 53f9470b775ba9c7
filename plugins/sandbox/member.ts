import { join } from 'node:path'
import { isInside, type Command, type Lifetime, type MemberRuntime, type Swarm } from '../../core/index.js'
import { testingFolder } from '../../lib/services/landed.js'
import { cachesIn } from './caches.js'
import { filesystemFor } from './filesystem.js'
import { hider } from './hiding.js'
import { memberNetwork } from './network.js'
import type { Settings } from './options.js'
import { startRelay, tempIn, type Relay } from './relay.js'
import { removeFolder } from '../../lib/remove-folder.js'

export type Contain = (command: Command, context: Lifetime & { byHost?: boolean }) => Promise<Command>

// A relay is a Node process, too large to keep for every idle member.
const KEEP_IDLE_MS = 60_000

const RESTARTED =
  '[The sandbox started anew, as your mode or the files that it guards changed. Background processes have ended. /tmp is kept.]'

/** One running member's sandbox. It starts with the first command, and again whenever its mounts no longer fit. */
export function memberSandbox(swarm: Swarm, member: MemberRuntime, settings: Settings): Contain {
  const { fs } = swarm.system
  const dir = join(swarm.paths.team, 'sandbox', member.spec.name)
  const network = memberNetwork(member)
  const hide = hider(swarm, member.spec, settings, join(dir, 'stand-ins'))
  let relay: Relay | undefined
  let caches: Record<string, string> | undefined
  let running = 0
  let idleTimer: NodeJS.Timeout | undefined
  let queue: Promise<unknown> = Promise.resolve()

  /** Commands may arrive together, and must not each start a sandbox. */
  function inTurn<Result>(step: () => Promise<Result>): Promise<Result> {
    const result = queue.then(step)
    queue = result.catch(() => {})
    return result
  }

  member.onClose(async () => {
    clearTimeout(idleTimer)
    await inTurn(async () => relay?.close())
    await removeFolder(swarm, dir)
  })

  async function closeIfIdle(): Promise<void> {
    if (running === 0 && !(await relay?.isInUse())) await relay?.close()
  }

  async function contain(given: Command, byHost = false): Promise<Command> {
    const { read, write } = member.spec.roots
    // The host's own commands, such as a worktree's setup, write whatever the member's mode.
    // In the folder for testing they need no more than it, and so share the member's sandbox.
    const testing = [swarm.use(testingFolder)?.(member.spec) ?? []].flat()
    const isExempt = byHost && !testing.some((folder) => isInside(folder, given.cwd))
    const isReadOnly = settings.autoAllow && !isExempt && (await member.mode()) === 'readOnly'
    const roots = isReadOnly ? { read: [...read, ...write], write: testing } : { read, write }
    // Such as the folder for saved output. If it came later, it would take a new sandbox to show it.
    for (const folder of read.filter((path) => isInside(swarm.paths.home, path) && !fs.existsSync(path)))
      fs.mkdirSync(folder, { recursive: true, mode: 0o700 })
    fs.mkdirSync(tempIn(dir), { recursive: true, mode: 0o700 })
    const { command, filesystem } = await hide({ command: given, filesystem: filesystemFor(swarm, roots, tempIn(dir)) })

    let endedProcesses = false
    if (!relay || !(await relay.fits(filesystem))) {
      endedProcesses = (await relay?.isInUse()) ?? false
      await relay?.close()
      relay = startRelay(swarm, {
        dir,
        filesystem,
        needed: [swarm.paths.root, ...read, ...write],
        allowDomains: settings.allowDomains,
        mayListen: settings.autoAllow,
        mayConnect: network.mayConnect,
        signal: member.signal,
      })
    }
    const note = endedProcesses && !byHost ? ['/bin/sh', '-c', 'echo "$0" >&2; exec "$@"', RESTARTED] : []
    caches ??= cachesIn(swarm.system, join(tempIn(dir), 'caches'))
    const env = { ...command.env, ...caches }
    return relay.wrap({ argv: [...note, ...command.argv], cwd: command.cwd, env })
  }

  return (command, { signal, onClose, byHost }) => {
    running++
    onClose(() => {
      running--
      clearTimeout(idleTimer)
      idleTimer = setTimeout(inTurn, KEEP_IDLE_MS, closeIfIdle).unref()
    })
    network.begin(command, signal)
    return inTurn(() => contain(command, byHost))
  }
}
