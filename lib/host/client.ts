import { once } from 'node:events'
import { connect, type Socket } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import { createRpc, messageOf, SwarmError, type StoredTeam, type SwarmEvent } from '../../core/index.js'
import type { StandardMethods } from './methods.js'
import { ADDRESS, address, ALIVE, eventFrame, socketPath } from './protocol.js'
import { socketChannel } from '../socket/channel.js'
import { removeSocketFolder } from '../socket/folder.js'

const OPENING_MS = 20_000
const RETRY_MS = 50
// A call may take long, so the limit is on the host's silence while it is asked, each second, whether it is alive.
const SILENT_SECONDS = 8

type ParamsOf<Name> = Name extends keyof StandardMethods ? Parameters<StandardMethods[Name]> : [params?: unknown]
type ResultOf<Name> = Name extends keyof StandardMethods ? ReturnType<StandardMethods[Name]> : unknown

export interface HostClient {
  /** Rejects with the host's error, or with the code `DISCONNECTED`, or `FROZEN` if the host has stopped answering. */
  request<Name extends string>(method: Name, ...params: ParamsOf<Name>): Promise<ResultOf<Name>>
  /** Resolves once events flow. The host disconnects a watcher that falls 8 MiB behind. */
  watch(onEvent: (event: SwarmEvent) => void): Promise<void>
  /** Resolves when the connection is gone. */
  closed: Promise<void>
  close(): void
}

/** Gives `undefined` if the team is not running. Waits for a host that is opening or closing. */
export async function connectToHost(team: StoredTeam): Promise<HostClient | undefined> {
  let problem = 'It has opened no socket, which takes the `control` plugin'
  for (const deadline = Date.now() + OPENING_MS; ; await sleep(RETRY_MS)) {
    const pid = await team.hostPid()
    if (pid === undefined) return undefined
    const [found] = team.read(ADDRESS, address, team.paths.team)
    try {
      if (found?.pid === pid) {
        const socket = connect(socketPath(found.folder))
        await once(socket, 'connect')
        return await answering(clientOver(socket, team.name, pid))
      }
    } catch (error) {
      if (error instanceof SwarmError) throw error
      problem = messageOf(error)
    }
    if (Date.now() > deadline)
      throw new SwarmError(
        'UNREACHABLE',
        `Team ${team.name} runs as process ${pid}, but can not be reached. ${problem}. \`kill ${pid}\` stops it and keeps its state.`,
      )
  }
}

/** A frozen host's socket still takes calls, which it would carry out on waking, long after their sender was told that they failed. */
async function answering(client: HostClient): Promise<HostClient> {
  await client.request(ALIVE).catch((error: SwarmError) => {
    if (error.code !== 'FROZEN') return
    client.close()
    throw error
  })
  return client
}

/** Removes the socket that a killed host left. Only for a team that is not running. */
export function removeStaleSocket(team: StoredTeam): void {
  for (const { folder } of team.read(ADDRESS, address, team.paths.team)) removeSocketFolder(folder)
}

const frozen = (team: string, pid: number): SwarmError =>
  new SwarmError(
    'FROZEN',
    `Team ${team} runs as process ${pid}, which has not answered for ${SILENT_SECONDS} s. ` +
      `If it was suspended, as by Ctrl-Z, \`fg\` in its terminal or \`kill -CONT ${pid}\` wakes it. ` +
      `Otherwise \`kill -9 ${pid}\` ends it, and \`swarm up\` resumes the team.`,
  )

function clientOver(socket: Socket, team: string, pid: number): HostClient {
  const channel = socketChannel(socket)
  const watchers: ((event: SwarmEvent) => void)[] = []
  let heard = 0

  /** Events share the socket with replies, and are taken out here. */
  const listen: typeof channel.listen = (onReply, onClose) =>
    channel.listen((frame) => {
      heard++
      const event = eventFrame.safeParse(frame).data?.event
      if (event) for (const watcher of watchers) watcher(event as unknown as SwarmEvent)
      else onReply(frame)
    }, onClose)
  const host = createRpc(
    { ...channel, listen },
    () => undefined,
    () => new SwarmError('DISCONNECTED', `The host of team ${team} ended before it answered.`),
  )

  function request(method: string, params?: unknown): Promise<unknown> {
    let watch: NodeJS.Timeout | undefined
    return new Promise((resolve, reject) => {
      host.request(method, params).then(resolve, reject)
      let silence = { heard, seconds: 0 }
      watch = setInterval(() => {
        silence = { heard, seconds: heard === silence.heard ? silence.seconds + 1 : 0 }
        if (silence.seconds >= SILENT_SECONDS) reject(frozen(team, pid))
        else host.request(ALIVE).catch(() => {})
      }, 1000)
    }).finally(() => clearInterval(watch))
  }

  return {
    request: request as HostClient['request'],
    async watch(onEvent) {
      watchers.push(onEvent)
      await request('watch')
    },
    closed: once(host.closed, 'abort').then(() => {}),
    close: channel.close,
  }
}
