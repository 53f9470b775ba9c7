import type { Attributes } from '@opentelemetry/api'
import type { MemberStatus, Usage } from '../../core/index.js'

const MAX_CHARS = 4000
const PROVIDER_NAMES = new Map([
  ['google', 'gcp.gemini'],
  ['mistral', 'mistral_ai'],
  ['xai', 'x_ai'],
])

export const agentAttributes = ({ name, agentId }: MemberStatus): Attributes => ({
  'gen_ai.agent.name': name,
  'gen_ai.agent.id': agentId,
})

export function modelOf({ model = '' }: MemberStatus): { provider?: string; model?: string } {
  const [provider = '', ...rest] = model.split('/')
  if (rest.length === 0) return { model: model || undefined }
  return { provider: PROVIDER_NAMES.get(provider) ?? provider, model: rest.join('/') }
}

export const usageAttributes = (usage?: Usage): Attributes => ({
  'gen_ai.usage.input_tokens': usage?.inputTokens,
  'gen_ai.usage.output_tokens': usage?.outputTokens,
  'gen_ai.usage.cache_read.input_tokens': usage?.cachedInputTokens,
  'swarm.cost_usd': usage?.costUsd,
})

/** The only way into a span for what people, models and tools wrote. Each gives `undefined` unless content is on. */
export interface Content {
  text(text?: string): string | undefined
  json(value: unknown): string | undefined
  messages(role: 'user' | 'assistant', text?: string): string | undefined
}

export function contentFilter(isOn: boolean, redact: (text: string) => string): Content {
  function text(whole?: string): string | undefined {
    if (!isOn || !whole) return undefined
    // Redacted first, or the cut could leave half a key.
    const safe = redact(whole)
    return safe.length > MAX_CHARS ? `${safe.slice(0, MAX_CHARS).replace(/[\ud800-\udbff]$/, '')}[cut]` : safe
  }
  return {
    text,
    json: (value) => (isOn ? text(JSON.stringify(value)) : undefined),
    messages(role, whole) {
      const content = text(whole)
      // The conventions require a reason, and events carry none.
      const ending = role === 'assistant' ? { finish_reason: 'stop' } : {}
      return content && JSON.stringify([{ role, parts: [{ type: 'text', content }], ...ending }])
    },
  }
}
