import type { LanguageModelV3 } from '@ai-sdk/provider'
import * as z from 'zod'
import { options, SwarmError, type Swarm } from '../../core/index.js'
import { chatModel, ollamaModel, openRouterModel } from './chat-completions.js'

export const providerSettings = options({
  baseURL: z.url({ protocol: /^https?$/ }).optional(),
  apiKey: z.string().optional(),
  headers: z.record(z.string(), z.string()).optional(),
})
type Settings = z.infer<typeof providerSettings>
type Connection = Settings & { baseURL: string; name: string; fetch: typeof fetch }

interface Provider {
  /** The first of these that is set holds the key. */
  keys: string[]
  baseURL(env: Swarm['system']['env']): string | undefined
  load(connection: Connection, id: string): Promise<LanguageModelV3>
}

const BUILT_IN = new Map<string, Provider>(
  Object.entries({
    anthropic: {
      keys: ['ANTHROPIC_API_KEY'],
      baseURL: (env) => withVersion(env.ANTHROPIC_BASE_URL || 'https://api.anthropic.com'),
      load: async ({ name: _, ...connection }, id) =>
        (await import('@ai-sdk/anthropic')).createAnthropic(connection)(id),
    },
    openai: {
      keys: ['OPENAI_API_KEY'],
      baseURL: (env) => env.OPENAI_BASE_URL || 'https://api.openai.com/v1',
      load: async (connection, id) => (await import('@ai-sdk/openai')).createOpenAI(connection).responses(id),
    },
    google: {
      keys: ['GOOGLE_GENERATIVE_AI_API_KEY', 'GEMINI_API_KEY'],
      baseURL: () => 'https://generativelanguage.googleapis.com/v1beta',
      load: async ({ name: _, ...connection }, id) =>
        (await import('@ai-sdk/google')).createGoogleGenerativeAI(connection)(id),
    },
    openrouter: {
      keys: ['OPENROUTER_API_KEY'],
      baseURL: () => 'https://openrouter.ai/api/v1',
      load: openRouterModel,
    },
    ollama: { keys: [], baseURL: (env) => ollamaUrl(env.OLLAMA_HOST || '127.0.0.1'), load: ollamaModel },
  } satisfies Record<string, Provider>),
)
const CUSTOM: Provider = { keys: [], baseURL: () => undefined, load: chatModel }

/** Ollama takes a bare host, or a host and port, as well as a URL. */
function ollamaUrl(host: string): string {
  return withVersion(host.includes('://') ? host : `http://${/:\d+$/.test(host) ? host : `${host}:11434`}`)
}

const withVersion = (url: string): string => `${url.replace(/\/+$/, '').replace(/\/v1$/, '')}/v1`

export interface Models {
  /** Throws, with the fix, if the model can't be called. */
  check(name: string | undefined): void
  load(name: string | undefined): Promise<LanguageModelV3>
}

export function createModels({ config, secrets, system }: Swarm, configured: Record<string, Settings>): Models {
  const { env } = system
  const settings = new Map(Object.entries(configured))
  const loaded = new Map<string | undefined, Promise<LanguageModelV3>>()
  for (const { keys } of BUILT_IN.values()) for (const key of keys) secrets.add(env[key]?.trim())
  for (const { apiKey, headers = {} } of settings.values()) {
    secrets.add(apiKey)
    for (const [header, value] of Object.entries(headers))
      if (/auth|key|token/i.test(header)) secrets.add(value.replace(/^Bearer /, ''))
  }

  function find(name: string | undefined): () => Promise<LanguageModelV3> {
    if (!name)
      throw new SwarmError('CONFIG', 'No model is set. Add `model: "provider/id"` to the config, or pass --model.')
    const object = config.models.get(name)
    if (object) return checkedObject(name, object)
    const [prefix = '', ...rest] = name.split('/')
    const own = settings.get(prefix)
    const provider = BUILT_IN.get(prefix) ?? (own && CUSTOM)
    if (!provider) {
      const known = [...new Set([...BUILT_IN.keys(), ...settings.keys()])].join(', ')
      throw new SwarmError(
        'CONFIG',
        `"${name}" names no known provider. Use one of ${known}, or add it with modelAgent({ providers }).`,
      )
    }
    const baseURL = own?.baseURL ?? provider.baseURL(env)
    if (!baseURL) throw new SwarmError('CONFIG', `modelAgent: providers.${prefix}.baseURL is missing.`)
    const apiKey = own?.apiKey || provider.keys.map((key) => env[key]?.trim()).find(Boolean)
    if (!apiKey && provider.keys.length > 0) {
      throw new SwarmError(
        'CONFIG',
        `${name} needs a key. Set ${provider.keys.join(' or ')}, in the environment or in a .env beside the config.`,
      )
    }
    if (!apiKey && own && 'apiKey' in own) {
      throw new SwarmError(
        'CONFIG',
        `modelAgent: providers.${prefix}.apiKey is empty. Set the variable that the config reads it from.`,
      )
    }
    const connection = { name: prefix, baseURL, apiKey, headers: own?.headers, fetch: system.fetch as typeof fetch }
    return () => provider.load(connection, rest.join('/'))
  }

  return {
    check: (name) => void find(name),
    load(name) {
      const model = loaded.get(name) ?? find(name)()
      loaded.set(name, model)
      return model
    },
  }
}

function checkedObject(name: string, object: object): () => Promise<LanguageModelV3> {
  const version: unknown = Reflect.get(object, 'specificationVersion')
  if (version === 'v3') return async () => object as LanguageModelV3
  throw new SwarmError(
    'CONFIG',
    `The model object ${name} follows specification ${String(version)}. Use a provider package for AI SDK 6, which follows v3.`,
  )
}
