import type { LanguageModelV3 } from '@ai-sdk/provider'
import type { Swarm } from '../../core/index.js'
import { chatModel, ollamaModel, openRouterModel } from './chat-completions.js'

/** The way to one server, as provider packages take it. */
export interface Connection {
  name: string
  baseURL: string
  apiKey?: string
  headers?: Record<string, string>
  fetch: typeof fetch
}

export interface Provider {
  /** The first of these that is set holds the key. */
  keys: string[]
  /** The header that holds the key, if it is not sent as a bearer token. */
  keyHeader?: string
  baseURL(env: Swarm['system']['env']): string | undefined
  load(connection: Connection, id: string): Promise<LanguageModelV3>
}

const anthropic: Provider = {
  keys: ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN'],
  keyHeader: 'x-api-key',
  baseURL: (env) => withVersion(env.ANTHROPIC_BASE_URL || 'https://api.anthropic.com'),
  load: async ({ name: _, ...connection }, id) => (await import('@ai-sdk/anthropic')).createAnthropic(connection)(id),
}

/** Variables whose key goes to the provider in another way than its usual one. */
export const BY_VARIABLE: Record<string, Provider> = {
  ANTHROPIC_AUTH_TOKEN: {
    ...anthropic,
    keyHeader: undefined,
    load: async ({ name: _, apiKey, ...connection }, id) =>
      (await import('@ai-sdk/anthropic')).createAnthropic({ ...connection, authToken: apiKey })(id),
  },
}

export const BUILT_IN = new Map<string, Provider>(
  Object.entries({
    anthropic,
    openai: {
      keys: ['OPENAI_API_KEY'],
      baseURL: (env) => env.OPENAI_BASE_URL || 'https://api.openai.com/v1',
      load: async (connection, id) => (await import('@ai-sdk/openai')).createOpenAI(connection).responses(id),
    },
    google: {
      keys: ['GOOGLE_GENERATIVE_AI_API_KEY', 'GEMINI_API_KEY'],
      keyHeader: 'x-goog-api-key',
      baseURL: () => 'https://generativelanguage.googleapis.com/v1beta',
      load: async ({ name: _, ...connection }, id) =>
        (await import('@ai-sdk/google')).createGoogleGenerativeAI(connection)(id),
    },
    openrouter: { keys: ['OPENROUTER_API_KEY'], baseURL: () => 'https://openrouter.ai/api/v1', load: openRouterModel },
    ollama: { keys: [], baseURL: (env) => ollamaUrl(env.OLLAMA_HOST || '127.0.0.1'), load: ollamaModel },
  } satisfies Record<string, Provider>),
)

export const CUSTOM: Provider = { keys: [], baseURL: () => undefined, load: chatModel }

export const keyHeaders = ({ keyHeader }: Provider, key: string): Record<string, string> =>
  keyHeader ? { [keyHeader]: key } : { authorization: `Bearer ${key}` }

/** Ollama takes a bare host, or a host and port, as well as a URL. */
function ollamaUrl(host: string): string {
  return withVersion(host.includes('://') ? host : `http://${/:\d+$/.test(host) ? host : `${host}:11434`}`)
}

const withVersion = (url: string): string => `${url.replace(/\/+$/, '').replace(/\/v1$/, '')}/v1`
