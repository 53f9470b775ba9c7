import type { OpenAICompatibleProviderSettings } from '@ai-sdk/openai-compatible'
import type { LanguageModelV3 } from '@ai-sdk/provider'
import { openRouterUsage } from './openrouter-usage.js'
import { openRouterReasoning } from './signatures.js'

type Load = (connection: OpenAICompatibleProviderSettings, id: string) => Promise<LanguageModelV3>

/** A message as the SDK has just made it for one request. */
interface Sent {
  role: string
  tool_calls?: unknown[]
  reasoning?: string
  reasoning_content?: string
  reasoning_details?: unknown[]
}

/** `placeReasoning` moves a reply's reasoning to the field that the server reads. */
const compatible =
  (
    placeReasoning: (reply: Sent, previous?: Sent) => Sent,
    settings?: Partial<OpenAICompatibleProviderSettings>,
  ): Load =>
  async (connection, id) =>
    (await import('@ai-sdk/openai-compatible')).createOpenAICompatible({
      ...connection,
      includeUsage: true,
      ...settings,
      transformRequestBody(body) {
        let previous: Sent | undefined
        const messages = (body.messages as Sent[]).map((message) =>
          message.role === 'assistant' ? (previous = placeReasoning(message, previous)) : message,
        )
        return { ...body, messages }
      },
    })(id)

// Once a model has reasoned before a call, DeepSeek wants the field on each reply up to the next user message.
export const chatModel = compatible(({ reasoning_details: _, ...reply }, previous) =>
  previous?.tool_calls && previous.reasoning_content !== undefined
    ? { ...reply, reasoning_content: reply.reasoning_content ?? '' }
    : reply,
)

export const ollamaModel = compatible(({ reasoning_details: _, reasoning_content, ...reply }) => ({
  ...reply,
  reasoning: reasoning_content,
}))

export const openRouterModel = compatible(
  ({ reasoning_content, ...reply }) => (reply.reasoning_details ? reply : { ...reply, reasoning: reasoning_content }),
  { metadataExtractor: openRouterReasoning, convertUsage: openRouterUsage },
)
