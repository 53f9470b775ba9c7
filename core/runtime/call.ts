import type { Decision, Inspection } from '../shapes/request.js'
import { messageOf, SwarmError } from '../errors.js'
import { callHook } from '../plugin/hooks.js'
import { deepCopy } from '../plugin/plain-data.js'
import type { Tool, ToolContext } from '../plugin/tool.js'
import { toolResult, type ToolCall, type ToolResult } from '../shapes/entry.js'
import type { RuntimeHost } from './host.js'
import type { MemberSpec } from '../shapes/spec.js'
import { abortable } from '../waiting.js'
import { readArguments } from './arguments.js'
import { fitResult } from './output.js'
import { resolveTyped } from '../paths.js'
import { createReadable, type JudgeReads } from './readable.js'

export interface CallSite extends Pick<ToolContext, 'member' | 'exec'> {
  /** Ends waiting. A call that has not begun stays open, and can go on after a resume. */
  halt: AbortSignal
  /** Ends a running tool. */
  kill: AbortSignal
  /** Decides on the call, and notes that it began. */
  permit(call: Inspection): Promise<Decision>
  judgeReads: JudgeReads
}

export const CUT_OFF = 'This call was cut off while it ran. Its outcome is unknown: check before you make it again.'

/** Finds out what a call would touch. Its input is what `readArguments` gave. */
export async function inspect(
  host: RuntimeHost,
  member: MemberSpec,
  tool: Tool,
  id: string,
  input: Inspection['input'],
): Promise<Inspection> {
  const call: Inspection = {
    kind: 'permission',
    toolName: tool.name,
    toolUseId: id,
    description: String(tool.describe?.(input) ?? `${tool.name} ${JSON.stringify(input)}`),
    input,
    access: tool.access ?? 'other',
    paths: pathsOf(host, member, tool, input),
    commands: [],
  }
  return call.access === 'none' ? call : callHook(host.hooks.onInspect, call, member)
}

const pathsOf = (host: RuntimeHost, member: MemberSpec, tool: Tool, input: Inspection['input']): string[] =>
  tool.paths?.(input).map((path) => resolveTyped(host.system, member.cwd, path)) ?? []

function refusalOf({ decidedBy, reason, refusedByPerson }: Decision): string {
  if (!refusedByPerson) return `Not allowed (${decidedBy}). ${reason ?? ''}`.trim()
  const next = reason ? `They said: ${reason}` : 'Do not do the same by other means. Go on without it, or ask them.'
  return `The user refused this call, so it did not run. ${next}`
}

/** Inspects, permits and runs one call, on either side of the channel. It throws only if the turn ends before the call has an outcome. */
export async function runCall(host: RuntimeHost, tool: Tool, toolCall: ToolCall, site: CallSite): Promise<ToolResult> {
  const { member, halt, kill, exec } = site
  let began = false
  let result: ToolResult
  const notes: string[] = []
  try {
    const read = readArguments(tool, toolCall.input, toolCall.name)
    if (read.note) notes.push(read.note)
    const call = await inspect(host, member, tool, toolCall.id, read.input)
    const decision = await site.permit(call)
    if (decision.behavior !== 'allow') throw new SwarmError('DENIED', refusalOf(decision))
    const { asked, remark } = decision
    if (remark) notes.push(`The user approved this call, and said: ${remark}`)
    began = !tool.repeatable
    const paths = pathsOf(host, member, tool, call.input)
    if (paths.some((path) => !call.paths.includes(path))) {
      throw new SwarmError('MOVED', 'A symbolic link in the path changed while the call waited, so it was not run.')
    }
    const readable = createReadable(host, site, toolCall.id, asked ? paths : [])
    const context = { member, callId: toolCall.id, paths, signal: kill, exec, readable, ...(asked && { asked: call }) }
    // The request was frozen for the taps, and its input with it.
    const outcome = tool.run(deepCopy(call.input), context)
    const returned = typeof outcome === 'string' ? outcome : await abortable(Promise.resolve(outcome), kill)
    result = typeof returned === 'string' ? { text: returned } : toolResult.parse(returned)
  } catch (error) {
    if (!began) halt.throwIfAborted()
    result = { text: began && kill.aborted ? CUT_OFF : messageOf(error), isError: true }
  }
  const texts = [result.text, ...notes]
  return { ...result, text: texts.map((text) => fitResult(host, member.name, text)).join('\n') }
}
