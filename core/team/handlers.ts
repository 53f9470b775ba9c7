import { newRequest } from '../approvals/permissions.js'
import { permit } from '../approvals/permit.js'
import { judgeReads } from '../approvals/reads.js'
import type { Decision, Inspection, PermissionRequest } from '../shapes/request.js'
import { ended, type Handlers } from '../channel/peer.js'
import type { HostMethods } from '../channel/protocol.js'
import { messageOf } from '../errors.js'
import { peek } from '../mail/receive.js'
import type { StepEnd } from '../plugin/hook-types.js'
import { callHook } from '../plugin/hooks.js'
import { runCall } from '../runtime/call.js'
import { toolNamed, unknownTool } from '../runtime/tool-names.js'
import type { ExecRequest, ExecResult } from '../shapes/exec.js'
import type { ResultEntry } from '../shapes/entry.js'
import { readContext, type OpenCall } from '../store/transcript.js'
import { abortable, yieldToEventLoop } from '../waiting.js'
import type { Host } from './host.js'
import { brief, restate } from './instructions.js'
import { writeBegan, writeMail, writeReply, writeResult, writeSummary } from './journal.js'
import { readerOf } from './mail.js'
import type { ActiveTurn, Member } from './member.js'
import { addUsage, priceStep } from '../shapes/usage.js'

const warnings = new WeakMap<Host, Set<string>>()

/** What the host does for one member's runtime. */
export function hostHandlers(host: Host, member: Member): Handlers<HostMethods> {
  const name = member.spec.name
  return {
    history() {
      try {
        return readContext(host.disk.fs, member.transcript)
      } catch (error) {
        host.end('failed', messageOf(error))
        throw error
      }
    },
    async step({ takeMail }) {
      await beginStep(host, member)
      const ids = takeMail ? [...member.inbox.unread()].map(({ message }) => message.id) : []
      return { mail: ids.length > 0 ? writeMail(host, member, ids) : undefined }
    },
    endStep({ reply, usage, error, retryMs, isAlone, note }) {
      if (!member.turn) throw ended('The turn is over.')
      const spent = usage && priceStep(usage, member.spec.price)
      if (spent) member.progress.usage = addUsage(member.progress.usage, spent)
      if (note) host.post.deliver({ to: name, text: note, delivery: 'silent' })
      if (reply) writeReply(host, member, reply)
      endStep(host, member, { usage: spent, error, retryMs, isAlone })
      if (retryMs !== undefined) member.activity = `backing off: ${error}`
    },
    stream: ({ text }) => host.emit({ type: 'text_delta', member: name, text }),
    warn({ text }) {
      const given = warnings.get(host) ?? new Set()
      if (given.has(text)) return
      warnings.set(host, given.add(text))
      host.emit({ type: 'notice', level: 'warning', text })
    },
    reply({ parts }) {
      turnOf(member)
      writeReply(host, member, parts)
    },
    observe({ call, description }) {
      turnOf(member)
      writeReply(host, member, [call])
      writeBegan(host, member, announce(host, member, { toolName: call.name, toolUseId: call.id, description }))
    },
    async compact({ summary, keep }) {
      member.briefing = await brief(host, member, true)
      turnOf(member)
      writeSummary(host, member, restate(host, member, summary), keep)
      return { instructions: member.briefing.instructions }
    },
    permit: ({ call, begin }, signal) =>
      begin ? permitAndBegin(host, member, call) : permit(host, member, call, signal),
    readable: ({ reads, approved }) => judgeReadsOf(host, member, reads, approved),
    result: ({ callId, result }) => writeResult(host, member, callId, result),
    call: ({ callId }) => callHostTool(host, member, callId),
    peek: ({ from }, signal) =>
      peek(readerOf(host, member), from, AbortSignal.any([signal, turnOf(member).halt.signal])),
    mode: () => member.record.mode,
    take({ id }) {
      turnOf(member)
      if (!member.inbox.has(id)) return false
      writeMail(host, member, [id])
      return true
    },
  }
}

function turnOf({ turn }: Member): ActiveTurn {
  if (!turn || turn.halt.signal.aborted) throw ended('The turn is over.')
  return turn
}

async function beginStep(host: Host, member: Member): Promise<void> {
  // A member whose model and tools never wait would otherwise starve everything else.
  await yieldToEventLoop()
  const turn = turnOf(member)
  const { signal } = turn.halt
  endStep(host, member, {})
  const step: NonNullable<ActiveTurn['step']> = { listeners: [] }
  turn.step = step
  const onEnd = (listener: (outcome: object) => void): void =>
    void (turn.step === step ? step.listeners.push(listener) : listener({}))
  try {
    await abortable(callHook(host.hooks.onStep, { member: member.spec, signal, onEnd }), signal)
  } catch (error) {
    if (!signal.aborted) member.refusal = messageOf(error)
    throw ended(messageOf(error))
  }
  turnOf(member)
  member.activity = 'thinking'
  step.hasBegun = true
  host.emit({ type: 'step_start', member: member.spec.name })
}

/** Ends the member's step, if it has one. */
export function endStep(host: Host, member: Member, outcome: StepEnd): void {
  const step = member.turn?.step
  if (!member.turn || !step) return
  member.turn.step = undefined
  member.activity = undefined
  const { isAlone: _, ...shown } = outcome
  if (step.hasBegun) host.emit({ type: 'step_end', member: member.spec.name, ...shown })
  for (const listener of step.listeners) host.guard(() => listener(outcome))
}

function announce(
  host: Host,
  member: Member,
  call: Pick<Inspection, 'toolName' | 'toolUseId' | 'description'>,
): OpenCall {
  const { toolName, toolUseId: callId, description } = call
  const open = member.openCalls.get(callId)
  if (!open || open.began) throw ended(`Call ${callId} is not waiting to begin.`)
  if (member.progress.turn) member.progress.turn.toldLead = false
  member.activity = host.secrets.mask(description)
  host.emit({ type: 'tool_start', member: member.spec.name, callId, toolName, description })
  return open
}

async function permitAndBegin(host: Host, member: Member, call: Inspection): Promise<Decision> {
  const { signal } = turnOf(member).halt
  const open = announce(host, member, call)
  const decision = await abortable(permit(host, member, call, signal), signal)
  signal.throwIfAborted()
  if (decision.behavior === 'allow' && !host.tools.get(call.toolName)?.repeatable) writeBegan(host, member, open)
  return decision
}

function judgeReadsOf(host: Host, member: Member, reads: Inspection[], approved: Inspection[]): Promise<boolean[]> {
  // A tool may finish its work after a halt, so only the kill ends this.
  const signal = member.turn?.kill.signal ?? host.signal
  const asRequest = (read: Inspection): PermissionRequest => newRequest(host, member.spec, member.record.mode, read)
  return judgeReads(host.hooks, reads.map(asRequest), approved.map(asRequest), signal)
}

async function callHostTool(host: Host, member: Member, callId: string): Promise<ResultEntry> {
  const { halt, kill } = turnOf(member)
  const call = member.openCalls.get(callId)?.call
  if (!call) throw ended(`Call ${callId} is not open.`)
  const own = member.briefing?.tools ?? []
  const info = toolNamed(call.name, own, host.tools)
  const tool = info?.side === 'host' && host.tools.get(info.name)
  if (!tool) {
    const others = own.filter((each) => each !== info).map(({ name }) => name)
    return writeResult(host, member, callId, unknownTool(call.name, others, host.tools))
  }
  // What a member tells the team, such as a task or a plan, is masked before any of it is kept or cut.
  const result = await runCall(host, tool, tool.access === 'none' ? host.secrets.mask(call) : call, {
    member: member.spec,
    halt: halt.signal,
    kill: kill.signal,
    exec: (request) => execFor(member, request),
    permit: (inspected) => permitAndBegin(host, member, inspected),
    judgeReads: (reads, approved) => judgeReadsOf(host, member, reads, approved),
  })
  return writeResult(host, member, callId, result)
}

export async function execFor(member: Member, { signal, ...request }: ExecRequest): Promise<ExecResult> {
  if (member.phase === 'starting') await member.starting?.done
  if (!member.link) throw ended(`${member.spec.name} is not running, so nothing can run in its workspace.`)
  return member.link.peer.request('exec', request, signal)
}
