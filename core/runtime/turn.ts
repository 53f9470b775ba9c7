import { randomUUID } from 'node:crypto'
import type { Params, Peer } from '../channel/peer.js'
import { hostMethods, type HostMethods, type RuntimeMethods } from '../channel/protocol.js'
import { parseGiven } from '../plugin/handed-in.js'
import type { ResultEntry, ToolCall } from '../shapes/entry.js'
import type { RuntimeHost } from './host.js'
import { abortable } from '../waiting.js'
import type { MemberRuntime, Turn } from '../plugin/agent.js'
import { runCall, type CallSite } from './call.js'
import { toolNamed } from './tool-names.js'

export interface TurnParts {
  host: RuntimeHost
  peer: Peer<HostMethods>
  member: MemberRuntime
  halt: AbortSignal
  kill: AbortSignal
  /** The calls that are running. */
  running: Set<Promise<unknown>>
}

/** Gives an agent its side of a turn. Once the turn is halted, nothing new begins. */
export function createTurn(
  params: Params<RuntimeMethods, 'turn'>,
  { host, peer, member, halt, kill, running }: TurnParts,
): Turn {
  const infoOf = (name: string): Turn['tools'][number] | undefined => toolNamed(name, params.tools, host.tools)

  const site: CallSite = {
    member: member.spec,
    exec: member.exec,
    halt,
    kill,
    permit: (inspected) => peer.request('permit', { call: inspected, begin: true }),
    judgeReads: (reads, approved) => peer.request('readable', { reads, approved }),
  }

  async function run(call: ToolCall): Promise<ResultEntry> {
    halt.throwIfAborted()
    const info = infoOf(call.name)
    const tool = info?.side === 'runtime' && host.tools.get(info.name)
    // The host knows every tool, so it also answers for those that the member lacks.
    if (!tool) return peer.request('call', { callId: call.id })
    return peer.request('result', { callId: call.id, result: await runCall(host, tool, call, site) })
  }

  function track(call: ToolCall): Promise<ResultEntry> {
    const result = run(call)
    const forget = (): unknown => running.delete(settled)
    const settled: Promise<unknown> = result.then(forget, forget)
    running.add(settled)
    return result
  }

  // A model writes its calls in the order that it needs them, so only those that change nothing overlap.
  async function runCalls(calls: ToolCall[]): Promise<ResultEntry[]> {
    if (calls.length === 1 && calls[0]) return [await track(calls[0])]
    const results: ResultEntry[] = []
    for (let start = 0; start < calls.length; start = results.length) {
      let end = start + 1
      const isParallel = (index: number): boolean => infoOf(calls[index]?.name ?? '')?.parallel ?? false
      while (isParallel(start) && isParallel(end)) end++
      results.push(...(await Promise.all(calls.slice(start, end).map(track))))
    }
    return results
  }

  const request: Peer<HostMethods>['request'] = (method, value, signal) =>
    halt.aborted ? Promise.reject(halt.reason) : peer.request(method, value, signal)

  /** For what an agent hands in. A channel within one process checks nothing, and the host stores what it gets. */
  const submit = async <Name extends keyof HostMethods>(
    caller: string,
    method: Name,
    value: Params<HostMethods, Name>,
  ) => {
    words.flush()
    return request(method, parseGiven(caller, hostMethods[method].params, value) as typeof value)
  }

  const words = host.secrets.stream((text) => void (text && peer.notify('stream', { text })))

  return {
    ...params,
    signal: halt,
    history: () => request('history', {}),
    step: async ({ takeMail = true } = {}) => (await request('step', { takeMail })).mail,
    endStep: (outcome) => submit('endStep', 'endStep', outcome),
    stream: host.secrets.isMasking() ? words.write : (text) => peer.notify('stream', { text }),
    warn: (text) => peer.notify('warn', { text }),
    compact: (summary, keep) => submit('compact', 'compact', { summary, keep }),
    runCalls,
    async call(name, input = {}) {
      const call: ToolCall = { type: 'call', id: `call_${randomUUID()}`, name, input: structuredClone(input) }
      await submit('call', 'reply', { parts: [call] })
      return track(call)
    },
    say: (text, meta) => submit('say', 'reply', { parts: [{ type: 'text', text, meta }] }),
    async observe({ toolName, input, description }) {
      const callId = `call_${randomUUID()}`
      await submit('observe', 'observe', { call: { type: 'call', id: callId, name: toolName, input }, description })
      return (result) => submit('observe', 'result', { callId, result })
    },
    async receive(matches, signal) {
      for (let from = 0; ;) {
        const peeked = request('peek', { from }, signal)
        const { messages, next } = await (signal ? abortable(peeked, signal) : peeked)
        const match = messages.find((message) => matches(message))
        if (!match) from = next
        else if (await request('take', { id: match.id })) return match
      }
    },
  }
}
