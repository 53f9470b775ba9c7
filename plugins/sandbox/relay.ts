import { createRequire } from 'node:module'
import { delimiter, isAbsolute, join } from 'node:path'
import { PassThrough } from 'node:stream'
import * as z from 'zod'
import { createRpc, isInside, messageOf, SwarmError, type Command, type Swarm } from '../../core/index.js'
import { streamChannel } from '../../lib/socket/channel.js'
import { connectParams, type Filesystem } from './protocol.js'

export type MayConnect = (host: string, port?: number) => Promise<boolean>

export interface Relay {
  /** Until the next call, every connection counts as this command's. */
  wrap(command: Command, filesystem: Filesystem, mayConnect: MayConnect): Promise<Command>
  hasEnded(): boolean
  close(): Promise<void>
}

// On Linux the library starts the sandbox's end of the proxy beside the command, which may connect first.
const AWAIT_PROXY = 'for _ in {1..500}; do (: <>/dev/tcp/127.0.0.1/3128) 2>/dev/null && break; sleep 0.01; done'

/** The folder in `dir` that is commands' `$TMPDIR`. */
export const tempIn = (dir: string): string => join(dir, 'files')

/** Starts a relay process, which keeps its folders in `dir`. */
export function startRelay(swarm: Swarm, dir: string, allowDomains: string[], signal: AbortSignal): Relay {
  const { fs, env, run } = swarm.system
  const main = join(createRequire(import.meta.url).resolve('swarmup/package.json'), '../dist/sandbox-relay.js')
  // The library mounts placeholder files in its cwd, if commands may write there. So it gets an empty one.
  const cwd = join(dir, 'relay')
  for (const folder of [cwd, tempIn(dir)]) fs.mkdirSync(folder, { recursive: true, mode: 0o700 })
  // npx puts the project's node_modules/.bin first, where a command could leave a program called bwrap.
  const PATH = (env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !isInside(swarm.paths.root, folder))
    .join(delimiter)

  const [stdin, stdout] = [new PassThrough(), new PassThrough()]
  const closing = new AbortController()
  let currentMayConnect: MayConnect | undefined
  let complaint = ''

  const ended = run({
    argv: [process.execPath, main, ...allowDomains],
    cwd,
    env: { ...swarm.secrets.scrub(env), PATH, CLAUDE_CODE_TMPDIR: tempIn(dir) },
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
      return currentMayConnect?.(host, port) ?? false
    },
    () => new SwarmError('SANDBOX', complaint.trim() || "The sandbox's relay has ended, or could not be understood."),
  )
  relay.closed.addEventListener('abort', () => closing.abort())

  return {
    hasEnded: () => closing.signal.aborted,
    close() {
      closing.abort()
      return ended
    },
    async wrap(command, filesystem, mayConnect) {
      // The library takes shell text and quotes it three times over, so the words travel in the environment instead.
      const words = Object.fromEntries(command.argv.map((word, index) => [`SWARM_ARG_${index}`, word]))
      const names = Object.keys(words)
      const script = [
        ...(process.platform === 'linux' ? [AWAIT_PROXY] : []),
        `set -- ${names.map((name) => `"$${name}"`).join(' ')}`,
        'PATH=$SWARM_PATH',
        `unset SWARM_PATH ${names.join(' ')}`,
        'exec -- "$@"',
      ].join('\n')
      currentMayConnect = mayConnect
      const line = z.string().parse(await relay.request('wrap', { script, filesystem }))
      return {
        argv: ['/bin/sh', '-c', `exec ${line}`],
        cwd: command.cwd,
        env: {
          ...command.env,
          ...words,
          PATH,
          SWARM_PATH: command.env.PATH ?? PATH,
          npm_config_cache: join(tempIn(dir), 'npm'),
          // With its new cache, npm would ask its registry for news of itself at every `npm test`.
          npm_config_update_notifier: 'false',
        },
      }
    },
  }
}
