import { randomUUID } from 'node:crypto'
import type {
  LanguageModelV3FinishReason,
  LanguageModelV3StreamPart,
  LanguageModelV3Usage,
  SharedV3Warning,
} from '@ai-sdk/provider'
import type { ReplyPart, StepUsage } from '../../core/index.js'
import { pace } from './pace.js'

export interface Reply {
  parts: ReplyPart[]
  usage: StepUsage
  finish: LanguageModelV3FinishReason['unified']
  /** The reason in the provider's own words. */
  rawFinish?: string
  warnings: string[]
  /** The server did not count the request. */
  isEstimate?: boolean
}

/** The stream ended before the provider said that the reply was whole. */
export class BrokenStream extends Error {}

/** Reads a reply to its end, passing on its text as it comes. `onProgress` is not called for keep-alives. */
export async function readReply(
  stream: ReadableStream<LanguageModelV3StreamPart>,
  onText: (text: string) => void,
  onProgress: () => void,
): Promise<Reply> {
  const parts: ReplyPart[] = []
  const open = new Map<string, Exclude<ReplyPart, { type: 'call' }>>()
  const warnings: string[] = []
  let reply: Reply | undefined
  // A reader makes fewer promises than `for await`, and each costs much under AsyncLocalStorage.
  const reader = stream.getReader()
  for (let chunk; (chunk = (await reader.read()).value);) {
    if (!('delta' in chunk) || chunk.delta) onProgress()
    switch (chunk.type) {
      case 'stream-start':
        warnings.push(...chunk.warnings.map(warningText))
        break
      case 'text-start':
      case 'text-delta':
      case 'text-end':
      case 'reasoning-start':
      case 'reasoning-delta':
      case 'reasoning-end': {
        const type = chunk.type.startsWith('text') ? 'text' : 'reasoning'
        const key = `${type} ${chunk.id}`
        let part = chunk.type.endsWith('start') ? undefined : open.get(key)
        if (!part) parts.push((part = { type, text: '' }))
        open.set(key, part)
        if (chunk.providerMetadata) part.meta = chunk.providerMetadata
        if ('delta' in chunk) part.text += chunk.delta
        if (chunk.type === 'text-delta' && chunk.delta) onText(chunk.delta)
        break
      }
      case 'tool-call': {
        // Some local servers give no id, or the same one to every call.
        const isUsable = chunk.toolCallId && !parts.some((part) => part.type === 'call' && part.id === chunk.toolCallId)
        const id = isUsable ? chunk.toolCallId : `call_${randomUUID().slice(0, 18)}`
        parts.push({
          type: 'call',
          id,
          name: chunk.toolName,
          input: parseInput(chunk.input),
          meta: chunk.providerMetadata,
        })
        break
      }
      case 'error':
        reader.cancel().catch(() => {})
        throw chunk.error
      case 'finish': {
        const { raw, unified } = chunk.finishReason
        // Provider packages send a `finish` of their own making, with no raw reason, when a stream just stops.
        if (raw === undefined && ['other', 'error'].includes(unified)) break
        reply = {
          parts,
          warnings,
          usage: toUsage(chunk.usage),
          finish: raw === 'error' ? raw : unified,
          rawFinish: raw,
        }
        // A call that was cut off before its arguments began is not a call without arguments.
        const last = parts.at(-1)
        if (unified === 'length' && last?.type === 'call' && JSON.stringify(last.input) === '{}') last.input = '{'
        // What must go back with the reply as a whole is stored on its first call, or else on its first part.
        const { wholeReply } = chunk.providerMetadata ?? {}
        const holder = wholeReply && (parts.find(({ type }) => type === 'call') ?? parts[0])
        if (holder) holder.meta = { ...holder.meta, wholeReply }
      }
    }
  }
  if (!reply) throw new BrokenStream('The reply broke off.')
  await pace()
  return reply
}

/** An object, or else the text as the model wrote it. */
function parseInput(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text.trim() || '{}')
    return typeof value === 'object' && !Array.isArray(value) ? (value ?? {}) : text
  } catch {
    return text
  }
}

function warningText(warning: SharedV3Warning): string {
  if ('message' in warning) return warning.message
  const how = warning.type === 'unsupported' ? 'is not supported' : 'runs in a compatibility mode'
  return `${warning.feature} ${how}. ${warning.details ?? ''}`.trim()
}

const toUsage = ({ inputTokens, outputTokens }: LanguageModelV3Usage): StepUsage => ({
  inputTokens: inputTokens.total ?? 0,
  cachedInputTokens: inputTokens.cacheRead,
  cacheWriteTokens: inputTokens.cacheWrite,
  outputTokens: outputTokens.total ?? 0,
})
