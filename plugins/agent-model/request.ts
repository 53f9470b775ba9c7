import type {
  LanguageModelV3,
  LanguageModelV3CallOptions,
  LanguageModelV3Message,
  SharedV3ProviderOptions,
} from '@ai-sdk/provider'
import type { MemberSpec, Turn } from '../../core/index.js'
import { toolsFor } from './tools.js'

const CACHE_POINT = { anthropic: { cacheControl: { type: 'ephemeral' } } }

/** Returns the way to make each request of a turn. What stays the same from step to step is made once. */
export function requestsFor(
  model: LanguageModelV3,
  spec: MemberSpec,
  turn: Turn,
): (instructions: string, messages: LanguageModelV3Message[]) => LanguageModelV3CallOptions {
  const tools = toolsFor(model, turn.tools)
  const providerOptions: SharedV3ProviderOptions = { ...spec.providerOptions }
  for (const [provider, defaults] of Object.entries(defaultOptions(model, spec)))
    providerOptions[provider] = { ...defaults, ...providerOptions[provider] }
  const needsCachePoints = model.provider.includes('anthropic')

  return (instructions, messages) => {
    const prompt: LanguageModelV3Message[] = [{ role: 'system', content: instructions }, ...messages]
    if (needsCachePoints) markCachePoints(prompt)
    return { prompt, tools, providerOptions, maxOutputTokens: spec.maxOutputTokens, abortSignal: turn.signal }
  }
}

function defaultOptions({ provider, modelId }: LanguageModelV3, { agentId }: MemberSpec): SharedV3ProviderOptions {
  // With `store`, earlier items are sent as references, which expire. Without, reasoning comes back encrypted.
  if (provider === 'openai.responses') return { openai: { store: false, promptCacheKey: agentId.slice(0, 64) } }
  if (provider === 'openrouter.chat' && modelId.startsWith('anthropic/'))
    return { openrouter: { cache_control: { type: 'ephemeral' } } }
  return {}
}

/** The instructions, the end, and the end of the last request: Anthropic looks only 20 blocks back from a cache point. */
function markCachePoints(prompt: LanguageModelV3Message[]): void {
  const lastReply = prompt.findLastIndex(({ role }) => role === 'assistant')
  for (const index of [0, lastReply - 1, prompt.length - 1]) {
    const message = prompt[index]
    if (message) prompt[index] = { ...message, providerOptions: CACHE_POINT }
  }
}
