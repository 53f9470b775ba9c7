import { once } from 'node:events'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer, type Socket } from 'node:net'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import {
  messageOf,
  SwarmError,
  USER,
  type Channel,
  type MemberSpec,
  type RunningMember,
  type Swarm,
} from '../../core/index.js'
import { socketChannel } from '../socket/channel.js'
import { removeSocketFolder } from '../socket/folder.js'
import { splitChannel, type PaneFrame } from './frames.js'
import type { Pane, Terminal } from './index.js'
import { launcher } from './launcher.js'
import { heading, type Views } from './view.js'

interface Start {
  swarm: Swarm
  member: MemberSpec
  signal: AbortSignal
  open: Terminal['open']
  views: Views
  folder: string
}

const START_MS = 120_000
const EXIT_MS = 2000
// Whatever closes every pane may be ending the host too, and then no member should count as stopped.
const SETTLE_MS = 500
const LOG_CHARS = 1500

/** Opens a pane, and resolves once its worker has connected. Each has a private folder, with a socket for one connection. */
export async function startPane({ swarm, member, signal, open, views, folder }: Start): Promise<RunningMember> {
  const server = createServer()
  let pane: Pane | undefined
  let worker: { pid: number; identity?: string } | undefined
  let socket: Socket | undefined
  const read = (name: string): string | undefined =>
    existsSync(join(folder, name)) ? readFileSync(join(folder, name), 'utf8').trim() : undefined

  /** Only waits for a pane's start and end are polled. */
  async function endWithin(ms: number, isOver = (): boolean => false): Promise<string | undefined> {
    for (const deadline = Date.now() + ms; !read('end') && existsSync(folder) && !isOver() && Date.now() < deadline;)
      await sleep(25)
    return read('end')
  }

  function describe(end: string | undefined): string {
    if (end === 'closed') return 'Its pane was closed.'
    const how =
      end === undefined
        ? 'It stopped answering.'
        : Number(end) > 128
          ? `It was killed by signal ${Number(end) - 128}.`
          : `It exited with code ${end}.`
    return `${how} ${read('log')?.slice(-LOG_CHARS) ?? ''}`.trim()
  }

  async function kill(): Promise<void> {
    server.close()
    socket?.destroySoon()
    if (
      worker &&
      !(await endWithin(EXIT_MS)) &&
      worker.identity &&
      worker.identity === (await swarm.system.identify(worker.pid))
    )
      process.kill(worker.pid, 'SIGKILL')
    try {
      await pane?.close()
    } finally {
      socket?.destroy()
      removeSocketFolder(folder)
    }
  }

  let channel: Channel | undefined
  let onEnd = (): void => {}
  const closed = new Promise<void>((resolve) => (onEnd = resolve))
  const show = (text: string): void => channel?.send({ pane: 'show', text } satisfies PaneFrame)

  async function onPane(frame: PaneFrame): Promise<void> {
    if (frame.pane === 'hello') worker = { pid: frame.pid, identity: await swarm.system.identify(frame.pid) }
    if (frame.pane === 'typed') await swarm.send({ from: USER, to: member.name, text: frame.text })
    if (frame.pane === 'interrupt') await swarm.members.interrupt(member.name)
  }

  try {
    writeFileSync(join(folder, 'run'), launcher(folder, swarm.system.env), { mode: 0o600 })
    await once(server.listen(join(folder, 'socket')), 'listening')
    server.once('connection', (connection) => {
      server.close()
      socket = connection
      channel = splitChannel(
        socketChannel(connection),
        (frame) => void onPane(frame).catch((error: unknown) => show(`${messageOf(error)}\n`)),
        onEnd,
      )
    })
    pane = await open({ member, argv: ['/bin/sh', join(folder, 'run')] })
    const end = await endWithin(START_MS, () => signal.aborted || worker !== undefined)
    signal.throwIfAborted()
    if (!worker || !channel)
      throw new SwarmError('NOT_STARTED', end ? describe(end) : `Its worker did not start within ${START_MS / 1000} s.`)
  } catch (error) {
    await kill()
    throw error
  }

  const env = Object.fromEntries(
    Object.entries(swarm.system.env).filter((entry): entry is [string, string] => entry[1] !== undefined),
  )
  channel.send({
    pane: 'launch',
    team: swarm.name,
    config: swarm.options.configFiles[0] ?? '',
    home: swarm.paths.home,
    env,
  } satisfies PaneFrame)
  show(heading(member))
  void closed.then(views.add(member.name, show))
  const exited = closed.then(async (): RunningMember['exited'] => {
    const end = await endWithin(EXIT_MS)
    const detail = describe(end)
    if (end === 'closed') await sleep(SETTLE_MS)
    return { how: end === 'closed' ? 'closed' : 'crashed', detail }
  })
  return { channel, pid: worker.pid, exited, kill }
}
