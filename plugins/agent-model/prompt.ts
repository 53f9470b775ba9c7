import type { LanguageModelV3Message, SharedV3ProviderOptions } from '@ai-sdk/provider'
import { renderMail, type HistoryEntry, type ReplyPart } from '../../core/index.js'
import { withSignature } from './signatures.js'

type Result = Extract<HistoryEntry, { kind: 'result' }>
type AssistantPart = Extract<LanguageModelV3Message, { role: 'assistant' }>['content'][number]

/**
 * History entries as a provider takes them. The entries must hold the results of their own replies.
 * Converting a history in pieces or whole gives the same messages, so a prompt read back from disk still hits the cache.
 */
export function toMessages(entries: HistoryEntry[]): LanguageModelV3Message[] {
  return entries.flatMap((entry, index): LanguageModelV3Message[] => {
    if (entry.kind === 'mail') return [userText(renderMail(entry.messages))]
    if (entry.kind === 'summary') return entry.text ? [userText(entry.text)] : []
    if (entry.kind === 'result') return []
    const content = entry.parts.flatMap(toPart)
    // Providers refuse an assistant message that says nothing.
    if (!content.some(({ type }) => type !== 'reasoning')) return []
    const whole = entry.parts.map((part) => optionsOf(part)?.wholeReply).find(Boolean)
    return [
      { role: 'assistant', content, providerOptions: whole && { openaiCompatible: whole } },
      ...toResults(resultsOf(entry.parts, entries, index)),
    ]
  })
}

/** Providers refuse half of a surrogate pair, which any text that was cut may hold. */
export const userText = (text: string): LanguageModelV3Message => ({
  role: 'user',
  content: [{ type: 'text', text: text.toWellFormed() }],
})

const optionsOf = ({ meta }: ReplyPart) => meta as SharedV3ProviderOptions | undefined

/** A model may invent any name, and providers check the names in a history as they check those of tools. */
function validName(name: string): string {
  const plain = name.replaceAll(/[^\w-]/gu, '_') || 'unnamed'
  return (/^[\d-]/.test(plain) ? `_${plain}` : plain).slice(0, 64)
}

function toPart(part: ReplyPart): AssistantPart[] {
  const providerOptions = optionsOf(part)
  if (part.type !== 'call')
    return part.type === 'text' && !part.text.trim() ? [] : [{ type: part.type, text: part.text, providerOptions }]
  const input = typeof part.input === 'string' ? {} : (part.input ?? {})
  return [
    {
      type: 'tool-call',
      toolCallId: part.id,
      toolName: validName(part.name),
      input,
      providerOptions: withSignature(providerOptions),
    },
  ]
}

/** Results are stored as they finish, and sent in the order of their calls. */
function resultsOf(parts: ReplyPart[], entries: HistoryEntry[], replyIndex: number): Result[] {
  const found = new Map<string, Result>()
  for (let index = replyIndex + 1; index < entries.length && entries[index]?.kind !== 'reply'; index++) {
    const entry = entries[index]
    if (entry?.kind === 'result') found.set(entry.callId, entry)
  }
  const missing = { kind: 'result', at: 0, text: 'No result was recorded for this call.', isError: true } as const
  return parts.flatMap((part) =>
    part.type === 'call' ? (found.get(part.id) ?? { ...missing, callId: part.id, name: part.name }) : [],
  )
}

function toResults(results: Result[]): LanguageModelV3Message[] {
  if (results.length === 0) return []
  const content = results.map(({ callId, name, text, isError }) => ({
    type: 'tool-result' as const,
    toolCallId: callId,
    toolName: validName(name),
    output: {
      type: isError ? ('error-text' as const) : ('text' as const),
      value: text.toWellFormed() || '(no output)',
    },
  }))
  // Chat-completions servers take images only from the user.
  const images = results.flatMap((result) => result.images ?? []).map((image) => ({ type: 'file' as const, ...image }))
  if (images.length === 0) return [{ role: 'tool', content }]
  return [
    { role: 'tool', content },
    { role: 'user', content: [{ type: 'text', text: 'The images from those results:' }, ...images] },
  ]
}
