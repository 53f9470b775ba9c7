import { PassThrough, Readable, Writable } from 'node:stream'
import * as acp from '@agentclientprotocol/sdk'
import { messageOf, SwarmError, type Swarm } from '../../core/index.js'
import type { Settings } from './settings.js'

const TAIL_CHARS = 1000
const AUTH_REQUIRED = -32_000
const CANNOT_RUN = [126, 127]

export interface Listener {
  update(update: acp.SessionUpdate): void
  permission(request: acp.RequestPermissionRequest): Promise<acp.RequestPermissionResponse>
}

export interface AgentProcess {
  agent: ReturnType<ReturnType<typeof acp.client>['connect']>['agent']
  isRunning(): boolean
  /** Settles as the request does. Whatever goes wrong, the error has the cause and the fix. */
  answer<T>(request: Promise<T>): Promise<T>
  /** Ends it and its children. Open requests fail with `why`. */
  kill(why?: string): Promise<unknown>
}

export function startProcess(
  { system, secrets }: Swarm,
  settings: Settings,
  place: { cwd: string; agentId: string },
  listener: Listener,
): AgentProcess {
  const { command, args, keys = [] } = settings
  const [stdin, stdout] = [new PassThrough(), new PassThrough()]
  const life = new AbortController()
  const ownKeys = Object.fromEntries(keys.map((name) => [name, system.env[name]]))
  const env = { ...secrets.scrub(system.env, { keepDotenv: true }), ...ownKeys, ...settings.env }
  let tail = ''
  let isRunning = true
  let killedFor: string | undefined
  const failure = (text: string): SwarmError => new SwarmError('AGENT', `${command} ${text}`)

  const ended = system
    .run({
      argv: [command, ...args],
      cwd: place.cwd,
      env: { ...env, ...proxyBypass(env), SWARM_MEMBER: place.agentId },
      stdin,
      signal: life.signal,
      onOutput(text, stream) {
        if (stream === 'stdout') stdout.write(text)
        if (stream === 'stderr' || !text.includes('"jsonrpc"')) tail = (tail + text).slice(-TAIL_CHARS)
      },
    })
    .then(async ({ exitCode, leftovers }) => {
      life.abort()
      await leftovers
      const install = settings.install ? `Run \`npm install --global ${settings.install}\`` : 'Install it'
      if (CANNOT_RUN.includes(exitCode ?? 0)) return `could not be run. ${install}, or set \`command\` to its path.`
      return (
        killedFor ??
        `${exitCode === null ? 'was killed' : `exited with code ${exitCode}`}. Mail to the member starts it again.`
      )
    }, messageOf)
    .then((why) => {
      isRunning = false
      connection.close()
      return failure(`${why}${tail.trim() && `\nIt printed: ${tail.trim()}`}`)
    })

  const connection = acp
    .client({ name: 'swarmup' })
    .onRequest(acp.methods.client.session.requestPermission, ({ params }) => listener.permission(params))
    .onNotification(acp.methods.client.session.update, ({ params }) => listener.update(params.update))
    .connect(acp.ndJsonStream(Writable.toWeb(stdin), Readable.toWeb(stdout) as ReadableStream<Uint8Array>))

  function kill(why?: string): Promise<SwarmError> {
    if (!life.signal.aborted) killedFor = why
    life.abort()
    return ended
  }

  return {
    agent: connection.agent,
    isRunning: () => isRunning,
    kill,
    answer: (request) =>
      request.catch(async (error: unknown) => {
        if (connection.signal.aborted) throw await kill(`broke the protocol: ${messageOf(error)}`)
        const { code, data } = Object(error) as { code?: number; data?: unknown }
        const cause = `${messageOf(error)}${data ? ` ${JSON.stringify(data)}` : ''}`
        if (code !== AUTH_REQUIRED) throw failure(`failed: ${cause}`)
        throw failure(
          `is not logged in (${cause}). ${settings.login ?? 'Log in with its own command, or put its key in `env`.'}`,
        )
      }),
  }
}

/** Some agents would send even loopback calls, and so the tool server's token, to a proxy. Programs differ in which name they read. */
function proxyBypass(env: Record<string, string | undefined>): Record<string, string> {
  const hosts = [env.NO_PROXY, env.no_proxy, '127.0.0.1'].flatMap((list) => list?.match(/[^\s,]+/g) ?? [])
  // "*" means every host only when it stands alone.
  const list = hosts.includes('*') ? '*' : [...new Set(hosts)].join(',')
  return { NO_PROXY: list, no_proxy: list }
}
