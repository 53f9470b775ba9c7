import type { Decision, Inspection } from '../shapes/request.js'
import { problemsOf, suggest } from '../options.js'
import { messageOf, SwarmError } from '../errors.js'
import { callHook } from '../plugin/hooks.js'
import { deepCopy } from '../plugin/plain-data.js'
import { argumentsOf, type Tool, type ToolContext } from '../plugin/tool.js'
import { toolResult, type ToolCall, type ToolResult } from '../shapes/entry.js'
import type { RuntimeHost } from './host.js'
import type { MemberSpec } from '../shapes/spec.js'
import { abortable } from '../waiting.js'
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

export const unknownTool = (name: string, known: string[]): ToolResult => ({
  text: `You have no tool named "${name}". ${suggest(name, known)}`,
  isError: true,
})

/** Checks a call's input, and finds out what it would touch. */
export async function inspect(
  host: RuntimeHost,
  member: MemberSpec,
  tool: Tool,
  { id, input }: Pick<ToolCall, 'id' | 'input'>,
): Promise<Inspection> {
  if (typeof input === 'string')
    throw new SwarmError(
      'BAD_CALL',
      `The arguments for ${tool.name} are not a whole JSON object. If they were cut short, send less at a time.`,
    )
  const parsed = tool.input.safeParse(input ?? {})
  if (!parsed.success)
    throw new SwarmError(
      'BAD_CALL',
      `Wrong arguments for ${tool.name}. ${problemsOf(parsed.error).join('; ')}\nIt takes ${argumentsOf(tool)}.`,
    )
  const call: Inspection = {
    kind: 'permission',
    toolName: tool.name,
    toolUseId: id,
    description: String(tool.describe?.(parsed.data) ?? `${tool.name} ${JSON.stringify(parsed.data)}`),
    input: parsed.data,
    access: tool.access ?? 'other',
    paths: pathsOf(host, member, tool, parsed.data),
    commands: [],
  }
  return call.access === 'none' ? call : callHook(host.hooks.onInspect, call, member)
}

const pathsOf = (host: RuntimeHost, member: MemberSpec, tool: Tool, input: Inspection['input']): string[] =>
  tool.paths?.(input).map((path) => resolveTyped(host.system, member.cwd, path)) ?? []

/** Inspects, permits and runs one call, on either side of the channel. It throws only if the turn ends before the call has an outcome. */
export async function runCall(host: RuntimeHost, tool: Tool, toolCall: ToolCall, site: CallSite): Promise<ToolResult> {
  const { member, halt, kill, exec } = site
  let began = false
  let result: ToolResult
  try {
    const call = await inspect(host, member, tool, toolCall)
    const { behavior, decidedBy, reason, asked } = await site.permit(call)
    if (behavior !== 'allow') throw new SwarmError('DENIED', `Not allowed (${decidedBy}). ${reason ?? ''}`.trim())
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
  return { ...result, text: fitResult(host, member.name, result.text) }
}
