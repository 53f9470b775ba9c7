import type { LanguageModelV3, LanguageModelV3Prompt, LanguageModelV3StreamPart } from '@ai-sdk/provider'
import { LEAD } from '../core/index.js'
import { say, type Reply, type ScriptStep } from './steps.js'

/** What a member's model was sent. */
export interface ModelRequest {
  member: string
  instructions: string
  tools: string[]
  /** All mail and tool results in the request, in order. */
  told: string
  /** The tool results alone. */
  results: string[]
}

/** Steps in order, or one function for every step. */
export type Script = ScriptStep[] | ((request: ModelRequest) => Reply | Promise<Reply>)

export interface ScriptedModel {
  readonly specificationVersion: 'v3'
  readonly provider: string
  readonly modelId: string
  doStream(options: never): unknown
  requests(member: string): ModelRequest[]
  /** Mail and tool results in the member's latest request. */
  told(member: string): string
  /** The tool results in the member's latest request. */
  results(member: string): string[]
  /** How many steps each member has not reached. Empty if all were played. */
  unused(): Record<string, number>
}

const TOKENS = { input: 100, output: 10 }

/**
 * One model that plays every member's part, each from the script under its name (`lead` for the lead).
 * A member with no step left says that it has finished. Every reply counts as 100 tokens in and 10 out.
 */
export function scriptedModel(scripts: Record<string, Script> = {}): ScriptedModel {
  const left = new Map(
    Object.entries(scripts).map(([name, script]) => [nameOf(name), Array.isArray(script) ? [...script] : script]),
  )
  const log = new Map<string, ModelRequest[]>()
  const requests = (member: string): ModelRequest[] => log.get(nameOf(member)) ?? []

  function replyTo(request: ModelRequest): Reply | Promise<Reply> {
    const script = left.get(request.member) ?? []
    if (typeof script === 'function') return script(request)
    if (script[0]?.after && !request.told.includes(script[0].after)) return say('Waiting.')
    const step = script.shift() ?? say(`${request.member} has finished.`)
    return typeof step === 'function' ? step(request) : step
  }

  const doStream: LanguageModelV3['doStream'] = async ({ prompt, tools = [], toolChoice }) => {
    const request = requestOf(
      prompt,
      tools.map(({ name }) => name),
    )
    // A request that allows no tool is for a summary, and takes no step of the script.
    if (tools.length === 0 || toolChoice?.type === 'none')
      return { stream: streamOf(say('Summary: work is under way.')) }
    if (!log.has(request.member)) log.set(request.member, [])
    requests(request.member).push(request)
    return { stream: streamOf(await replyTo(request)) }
  }

  return {
    specificationVersion: 'v3',
    provider: 'scripted',
    modelId: 'model',
    doStream,
    requests,
    told: (member) => requests(member).at(-1)?.told ?? '',
    results: (member) => requests(member).at(-1)?.results ?? [],
    unused: () =>
      Object.fromEntries(
        [...left].flatMap(([name, script]) =>
          Array.isArray(script) && script.length > 0 ? [[name, script.length]] : [],
        ),
      ),
  }
}

const nameOf = (name: string): string => (name === 'lead' ? LEAD : name)

function requestOf(prompt: LanguageModelV3Prompt, tools: string[]): ModelRequest {
  const instructions = prompt.flatMap((message) => (message.role === 'system' ? message.content : [])).join('\n')
  const told: string[] = []
  const results: string[] = []
  for (const message of prompt) {
    if (message.role !== 'user' && message.role !== 'tool') continue
    for (const part of message.content) {
      if (part.type === 'text') told.push(part.text)
      if (part.type !== 'tool-result') continue
      const value = 'value' in part.output ? part.output.value : ''
      const text = typeof value === 'string' ? value : JSON.stringify(value)
      told.push(text)
      results.push(text)
    }
  }
  return {
    member: /^You are (\S+) /.exec(instructions)?.[1] ?? '',
    instructions,
    tools,
    told: told.join('\n'),
    results,
  }
}

function streamOf({ text, calls = [] }: Reply): ReadableStream<LanguageModelV3StreamPart> {
  return new ReadableStream({
    start(controller) {
      if (text) {
        controller.enqueue({ type: 'text-start', id: 'text' })
        controller.enqueue({ type: 'text-delta', id: 'text', delta: text })
        controller.enqueue({ type: 'text-end', id: 'text' })
      }
      for (const { name, input } of calls) {
        controller.enqueue({
          type: 'tool-call',
          toolCallId: `call_${crypto.randomUUID()}`,
          toolName: name,
          input: JSON.stringify(input),
        })
      }
      controller.enqueue({
        type: 'finish',
        finishReason: { unified: calls.length > 0 ? 'tool-calls' : 'stop', raw: undefined },
        usage: {
          inputTokens: { total: TOKENS.input, noCache: TOKENS.input, cacheRead: 0, cacheWrite: 0 },
          outputTokens: { total: TOKENS.output, text: TOKENS.output, reasoning: 0 },
        },
      })
      controller.close()
    },
  })
}
