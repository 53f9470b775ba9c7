import { once } from 'node:events'
import { createServer, type Socket } from 'node:net'
import { createRpc, type Channel, type Lifetime, type Swarm, type SwarmEvent } from '../../core/index.js'
import { ADDRESS, address, ALIVE, socketPath } from '../../lib/host/protocol.js'
import { socketChannel } from '../../lib/socket/channel.js'
import { makeSocketFolder, removeSocketFolder } from '../../lib/socket/folder.js'

const MAX_UNREAD_BYTES = 8 * 1024 * 1024

type Dispatch = (method: string, params: unknown) => unknown

/** Listens until the team has ended. Returns what must be given each event. */
export async function serve(swarm: Swarm, team: Lifetime, dispatch: Dispatch): Promise<(event: SwarmEvent) => void> {
  const channels = new Set<Channel>()
  const watchers = new Map<Socket, Channel>()
  const redacted = (frame: unknown): unknown => JSON.parse(swarm.secrets.redactJson(JSON.stringify(frame)))
  // Calls wait for every plugin's `onStart`, in which methods are added.
  let markStarted = (): void => {}
  const started = new Promise<void>((resolve) => (markStarted = resolve))

  function accept(socket: Socket): void {
    const channel = socketChannel(socket)
    channels.add(channel)
    const { closed } = createRpc({ ...channel, send: (frame) => channel.send(redacted(frame)) }, (method, params) => {
      if (method === ALIVE) return undefined
      if (method === 'watch') return void watchers.set(socket, channel)
      return started.then(() => dispatch(method, params))
    })
    closed.addEventListener('abort', () => {
      channels.delete(channel)
      watchers.delete(socket)
    })
  }

  const record = swarm.store(ADDRESS, address, swarm.paths.team)
  for (const stale of record.read()) removeSocketFolder(stale.folder)
  const folder = makeSocketFolder()
  const server = createServer(accept)
  team.onClose(() => {
    server.close()
    for (const channel of channels) channel.close()
    removeSocketFolder(folder)
  })
  await once(server.listen(socketPath(folder)), 'listening')
  record.replace([{ pid: process.pid, folder }])

  return (event) => {
    if (event.type === 'started') markStarted()
    if (watchers.size === 0) return
    const frame = redacted({ event })
    for (const [socket, channel] of watchers) {
      if (socket.writableLength > MAX_UNREAD_BYTES) socket.destroy()
      else channel.send(frame)
    }
  }
}
