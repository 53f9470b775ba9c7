import type { OpenAICompatibleProviderSettings } from '@ai-sdk/openai-compatible'

/** OpenRouter counts cache writes, which cost extra, in a field that the provider package does not read. */
export const openRouterUsage: OpenAICompatibleProviderSettings['convertUsage'] = (usage) => {
  const written = usage?.prompt_tokens_details?.cache_write_tokens
  return {
    inputTokens: {
      total: usage?.prompt_tokens ?? undefined,
      noCache: undefined,
      cacheRead: usage?.prompt_tokens_details?.cached_tokens ?? undefined,
      cacheWrite: typeof written === 'number' ? written : undefined,
    },
    outputTokens: {
      total: usage?.completion_tokens ?? undefined,
      text: undefined,
      reasoning: usage?.completion_tokens_details?.reasoning_tokens ?? undefined,
    },
  }
}
