import type {
  LanguageModelV3,
  LanguageModelV3CallOptions,
  LanguageModelV3Message,
  SharedV3ProviderOptions,
} from '@ai-sdk/provider'
import type { MemberSpec, Turn } from '../../core/index.js'
import { alternate } from './alternate.js'
import { toolsFor } from './tools.js'

const ANTHROPIC_CACHE_POINT = { anthropic: { cacheControl: { type: 'ephemeral' } } }
const BEDROCK_CACHE_POINT = { bedrock: { cachePoint: { type: 'default' } } }
// Bedrock refuses a cache point for a model that has no cache, as the first Claude models have not.
const CACHES_ON_BEDROCK = /claude-(?!v2|instant|3-(haiku|sonnet|opus|5-sonnet))/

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
  const cachePoint = cachePointFor(model)

  return (instructions, messages) => {
    const prompt: LanguageModelV3Message[] = [{ role: 'system', content: instructions }, ...messages]
    if (cachePoint) markCachePoints(prompt, cachePoint)
    return {
      prompt: model.provider.endsWith('.chat') ? alternate(prompt) : prompt,
      tools,
      providerOptions,
      maxOutputTokens: spec.maxOutputTokens,
      abortSignal: turn.signal,
    }
  }
}

function defaultOptions({ provider, modelId }: LanguageModelV3, spec: MemberSpec): SharedV3ProviderOptions {
  // With `store`, earlier items are sent as references, which expire. Without, reasoning comes back encrypted.
  const responses = { store: false, promptCacheKey: spec.agentId.slice(0, 64) }
  if (provider === 'openai.responses') return { openai: responses }
  // Azure's package reads the options under `openai` only if there are none under `azure`.
  if (provider === 'azure.responses') return { [spec.providerOptions?.azure ? 'azure' : 'openai']: responses }
  if (provider === 'openrouter.chat' && modelId.startsWith('anthropic/'))
    return { openrouter: { cache_control: { type: 'ephemeral' } } }
  return {}
}

/** Other providers cache by themselves. Claude on Vertex, and through Bedrock's own Anthropic API, is named `anthropic` too. */
function cachePointFor({ provider, modelId }: LanguageModelV3): SharedV3ProviderOptions | undefined {
  if (provider.includes('anthropic')) return ANTHROPIC_CACHE_POINT
  return provider === 'amazon-bedrock' && CACHES_ON_BEDROCK.test(modelId) ? BEDROCK_CACHE_POINT : undefined
}

/** The instructions, the end, and the end of the last request: Anthropic looks only 20 blocks back from a cache point. */
function markCachePoints(prompt: LanguageModelV3Message[], cachePoint: SharedV3ProviderOptions): void {
  const lastReply = prompt.findLastIndex(({ role }) => role === 'assistant')
  for (const index of [0, lastReply - 1, prompt.length - 1]) {
    const message = prompt[index]
    if (message) prompt[index] = { ...message, providerOptions: { ...message.providerOptions, ...cachePoint } }
  }
}
