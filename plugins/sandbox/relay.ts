import { createRequire } from 'node:module'
import { join } from 'node:path'
import { PassThrough } from 'node:stream'
import * as z from 'zod'
import { createRpc, messageOf, resolvePath, SwarmError, type Command, type Swarm } from '../../core/index.js'
import { pathOutside } from '../../lib/path-outside.js'
import { streamChannel } from '../../lib/socket/channel.js'
import { pathInside, socketsInSight, withPrivateFolders } from './private-folders.js'
import { connectParams, entrance, type Filesystem, type OpenParams } from './protocol.js'

export type MayConnect = (host: string, port?: number) => Promise<boolean>

/** One sandbox. Its mounts are fixed when it starts. */
export interface Relay {
  /** The command, made to run in it. */
  wrap(command: Command): Promise<Command>
  /** Whether it shows and hides what `filesystem` asks for, and the host's sockets as they are now. */
  fits(filesystem: Filesystem): Promise<boolean>
  /** Whether a command has left a process in it. */
  isInUse(): Promise<boolean>
  /** On Linux, every process in it ends too. */
  close(): Promise<void>
}

interface RelayOptions extends Omit<OpenParams, 'tmp'> {
  /** Where it keeps its folders. */
  dir: string
  /** Folders that must stay readable even if they lie in the host's /tmp. */
  needed: string[]
  mayConnect: MayConnect
  signal: AbortSignal
}

const isLinux = process.platform === 'linux'

// These say where a program loads code from, which may be a folder that commands write. Only commands get them.
const LOADER_VARIABLE = /^(LD_\w+|GCONV_PATH)$/

/** The folder in `dir` that commands may write in. It holds their caches, and on macOS is their `$TMPDIR`. */
export const tempIn = (dir: string): string => join(dir, 'files')

/** Starts a relay process, and the sandbox that it holds. */
export function startRelay(swarm: Swarm, { dir, needed, mayConnect, signal, ...given }: RelayOptions): Relay {
  const { fs, env, run } = swarm.system
  const main = join(createRequire(import.meta.url).resolve('swarmup/package.json'), '../dist/sandbox-relay.js')
  // The library mounts placeholder files in its cwd, if commands may write there. So it gets an empty one.
  const cwd = join(dir, 'relay')
  // On Linux it lies where no command can swap it for a link before it is mounted.
  const tmp = isLinux ? join(dir, 'tmp') : tempIn(dir)
  for (const folder of [cwd, tmp, tempIn(dir)]) fs.mkdirSync(folder, { recursive: true, mode: 0o700 })
  const PATH = pathOutside(swarm.system, [
    swarm.paths.root,
    resolvePath(fs, '/', swarm.paths.root),
    ...given.filesystem.allowWrite,
  ])

  const [stdin, stdout] = [new PassThrough(), new PassThrough()]
  const closing = new AbortController()
  let complaint = ''

  const ended = run({
    argv: [process.execPath, main],
    cwd,
    // The proxy's sockets go to $TMPDIR, and no other member's sandbox may see them.
    env: { ...swarm.secrets.scrub(env), PATH, CLAUDE_CODE_TMPDIR: tmp, ...(isLinux && { TMPDIR: '/tmp' }) },
    stdin,
    signal: AbortSignal.any([signal, closing.signal]),
    onOutput: (text, stream) => void (stream === 'stdout' ? stdout.write(text) : (complaint += text)),
  })
    .then(({ leftovers }) => {
      closing.abort()
      return leftovers
    })
    .catch((error: unknown) => void (complaint = messageOf(error)))
    .then(() => void stdout.destroy())

  const relay = createRpc(
    streamChannel(stdout, stdin),
    (_connect, params) => {
      const { host, port } = connectParams.parse(params)
      return mayConnect(host, port)
    },
    () => new SwarmError('SANDBOX', complaint.trim() || "The sandbox's relay has ended, or could not be understood."),
  )
  relay.closed.addEventListener('abort', () => closing.abort())

  const mounts = isLinux
    ? withPrivateFolders(swarm, given.filesystem, needed)
    : { ...given.filesystem, allowRead: [...given.filesystem.allowRead, fs.realpathSync(tmp)] }
  const sockets = (): string[] => (isLinux ? socketsInSight(swarm, mounts) : [])
  const hiddenSockets = sockets()
  const filesystem = { ...mounts, denyRead: [...mounts.denyRead, ...hiddenSockets] }
  const opened = relay.request('open', { ...given, filesystem, tmp: fs.realpathSync(tmp) } satisfies OpenParams)
  opened.catch(() => closing.abort())

  async function joining(command: Command): Promise<Command> {
    const way = entrance.parse(await opened)
    const variables = Object.entries(command.env)
    const setInside = variables
      .filter(([name]) => LOADER_VARIABLE.test(name))
      .flatMap(([name, value]) => ['/bin/sh', '-c', 'export "$0" && exec "$@"', `${name}=${value}`])
    const others = Object.fromEntries(variables.filter(([name]) => !LOADER_VARIABLE.test(name)))
    return {
      argv: [...way.argv, command.cwd, ...setInside, ...command.argv],
      cwd: command.cwd,
      env: { ...others, ...way.env, PATH: pathInside(swarm, command.env.PATH ?? PATH) },
    }
  }

  async function underProfile(command: Command): Promise<Command> {
    await opened
    // The library takes shell text and quotes it three times over, so the words travel in the environment instead.
    const words = Object.fromEntries(command.argv.map((word, index) => [`SWARM_ARG_${index}`, word]))
    const names = Object.keys(words)
    const script = [
      `set -- ${names.map((name) => `"$${name}"`).join(' ')}`,
      'PATH=$SWARM_PATH',
      `unset SWARM_PATH ${names.join(' ')}`,
      'exec -- "$@"',
    ].join('\n')
    const line = z.string().parse(await relay.request('wrap', { script }))
    return {
      argv: ['/bin/sh', '-c', `exec ${line}`],
      cwd: command.cwd,
      env: { ...command.env, ...words, PATH, SWARM_PATH: command.env.PATH ?? PATH },
    }
  }

  const summary = ({ allowWrite, denyWrite, allowRead, denyRead }: Filesystem): string =>
    JSON.stringify(
      [allowWrite, denyWrite, allowRead, denyRead].map((paths) =>
        paths.filter((path) => path.includes('?') || fs.existsSync(path)).toSorted(),
      ),
    )
  const check = async (method: string): Promise<boolean> =>
    !closing.signal.aborted && (await relay.request(method).catch(() => false)) === true
  const started = summary(given.filesystem)

  return {
    wrap: isLinux ? joining : underProfile,
    fits: async (wanted) =>
      summary(wanted) === started && sockets().every((path) => hiddenSockets.includes(path)) && check('isIntact'),
    isInUse: () => check('isInUse'),
    close() {
      closing.abort()
      return ended
    },
  }
}
