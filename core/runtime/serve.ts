import { randomUUID } from 'node:crypto'
import { once, setMaxListeners } from 'node:events'
import { createPeer, ended, type Channel, type Peer } from '../channel/peer.js'
import { hostMethods, runtimeMethods, type HostMethods } from '../channel/protocol.js'
import { runCleanUps, type CleanUp } from '../clean-ups.js'
import { messageOf, SwarmError } from '../errors.js'
import { parseStored } from '../plugin/handed-in.js'
import { inspection } from '../shapes/request.js'
import { callHook } from '../plugin/hooks.js'
import type { RuntimeHost } from './host.js'
import type { MemberSpec } from '../shapes/spec.js'
import { abortable, settlesWithin } from '../waiting.js'
import type { Agent, MemberRuntime } from '../plugin/agent.js'
import { createExec } from './exec.js'
import { expandHome, resolvePath } from '../paths.js'
import { createReadable } from './readable.js'
import { createTurn } from './turn.js'

export function newController(): AbortController {
  const controller = new AbortController()
  setMaxListeners(0, controller.signal)
  return controller
}

/** Runs one member, whatever the backend, until its channel closes. Resolves when its commands are gone. */
export async function serveMember(host: RuntimeHost, channel: Channel): Promise<void> {
  await host.applied
  const life = newController()
  const cleanUps: CleanUp[] = []
  const running = new Set<Promise<unknown>>()
  const methods = new Map<string, (params: unknown, signal: AbortSignal) => unknown>()
  let started: { member: MemberRuntime; agent: Agent } | undefined
  let turn: { halt: AbortController; kill: AbortController } | undefined
  let stopping: Promise<void> | undefined

  function need(): { member: MemberRuntime; agent: Agent } {
    if (!started || stopping) throw ended('The member is not running.')
    return started
  }

  async function stop(graceMs: number): Promise<void> {
    const reason = ended('The member was stopped.')
    turn?.halt.abort(reason)
    if (running.size > 0) await settlesWithin(Promise.all(running), graceMs)
    turn?.kill.abort(reason)
    life.abort(reason)
    await Promise.all(running)
    await runCleanUps(cleanUps, (error) => host.emit({ type: 'notice', level: 'warning', text: messageOf(error) }))
  }

  const peer: Peer<HostMethods> = createPeer(
    channel,
    { ours: runtimeMethods, theirs: hostMethods },
    {
      async init(spec) {
        const definition = host.agents.get(spec.agent)
        if (!definition)
          throw new SwarmError('CONFIG', `The config that this process loaded has no agent "${spec.agent}".`)
        if (spec.node) await definition.check?.(spec, host.swarm)
        const member = createRuntime(host, peer, spec, {
          serve: (name, handle) => void methods.set(name, handle),
          signal: life.signal,
          onClose: (cleanUp) => void cleanUps.push(cleanUp),
        })
        await callHook(host.hooks.onMemberStart, member)
        started = { member, agent: await definition.create(member, host.swarm) }
      },
      async turn(params, interrupted) {
        const { member, agent } = need()
        const [halt, kill] = [newController(), newController()]
        turn = { halt, kill }
        const end = (): void => {
          const reason = ended('The turn is over.')
          halt.abort(reason)
          kill.abort(reason)
        }
        interrupted.addEventListener('abort', end)
        try {
          const parts = { host, peer, member, running, halt: halt.signal, kill: kill.signal }
          return { text: await abortable(agent.turn(createTurn(params, parts)), halt.signal) }
        } finally {
          if (!stopping) end()
          await Promise.all(running)
        }
      },
      exec: (request, signal) => need().member.exec({ byHost: true, ...request, signal }),
      plugin({ name, params }, signal) {
        need()
        const handle = methods.get(name)
        if (!handle) throw new SwarmError('UNKNOWN_METHOD', `No plugin beside this member serves "${name}".`)
        return handle(params, signal)
      },
      stop: ({ graceMs }) => (stopping ??= stop(graceMs)),
    },
  )

  if (!peer.closed.aborted) await once(peer.closed, 'abort')
  turn?.kill.abort(peer.closed.reason)
  await (stopping ??= stop(0))
}

function createRuntime(
  host: RuntimeHost,
  peer: Peer<HostMethods>,
  spec: MemberSpec,
  life: Pick<MemberRuntime, 'signal' | 'onClose' | 'serve'>,
): MemberRuntime {
  const member: Omit<MemberRuntime, 'exec'> = {
    ...life,
    spec,
    mode: () => peer.request('mode', {}),
    readable: createReadable(
      host,
      { member: spec, judgeReads: (reads, approved) => peer.request('readable', { reads, approved }) },
      'readable',
      [],
    ),
    async requestPermission(
      { kind = 'permission', toolUseId = randomUUID(), access = 'other', paths = [], commands = [], ...rest },
      signal,
    ) {
      const draft = parseStored('requestPermission', inspection, { ...rest, kind, toolUseId, access, paths, commands })
      draft.paths = draft.paths.map((path) => resolvePath(host.system.fs, spec.cwd, expandHome(host.system.env, path)))
      const call = await callHook(host.hooks.onInspect, draft, spec)
      return peer.request('permit', { call, begin: false }, signal ?? life.signal)
    },
  }
  return { ...member, exec: createExec(host, member) }
}
