import type { LanguageModelV3 } from '@ai-sdk/provider'
import * as z from 'zod'
import { options, SwarmError, type Swarm } from '../../core/index.js'
import { BUILT_IN, BY_VARIABLE, CUSTOM, type Connection, type Provider } from './built-in.js'
import { fetchWithKey, type KeyFunction } from './key-function.js'
import { cloudKeys, objectLoader } from './model-objects.js'

/** How to reach one provider. */
export interface ProviderSettings {
  /** The address of its API. */
  baseURL?: string
  /** The key, or a function that gets one. A function is asked at the first call, and again after a 401. */
  apiKey?: string | KeyFunction
  /** Sent with each call. */
  headers?: Record<string, string>
}

export const providerSettings = options({
  baseURL: z.url({ protocol: /^https?$/ }).optional(),
  apiKey: z
    .custom<string | KeyFunction>(
      (value) => typeof value === 'string' || typeof value === 'function',
      'Expected a key, or a function that returns one.',
    )
    .optional(),
  headers: z.record(z.string(), z.string()).optional(),
})

export interface Server {
  provider: Provider
  connection: Connection
  /** The variable or setting that the key comes from, or would. */
  keySource: string
}

export interface Models {
  /** Throws, with the fix, if the model can't be called. */
  check(name: string | undefined): void
  load(name: string | undefined): Promise<LanguageModelV3>
}

export function createModels(swarm: Swarm, configured: Record<string, ProviderSettings>): Models {
  const { config } = swarm
  const settings = new Map(Object.entries(configured))
  const servers = new Map<string, Server>()
  const loaded = new Map<string | undefined, Promise<LanguageModelV3>>()
  for (const key of keysOf(swarm, [...settings.values()])) swarm.secrets.add(key?.trim())

  // A provider's models share one server, and so one key.
  function serverOf(name: string): Server {
    const server = servers.get(prefixOf(name)) ?? connect(swarm, settings, name)
    servers.set(prefixOf(name), server)
    return server
  }

  function find(name: string | undefined): () => Promise<LanguageModelV3> {
    if (!name)
      throw new SwarmError('CONFIG', 'No model is set. Add `model: "provider/id"` to the config, or pass --model.')
    const object = config.models.get(name)
    if (object) return objectLoader(name, object)
    const { provider, connection } = serverOf(name)
    return () => provider.load(connection, idOf(name))
  }

  for (const [server, ids] of modelsInUse(config, serverOf))
    swarm.checks.add({
      name: 'models',
      run: async (signal, warn = () => {}) =>
        (await import('./server-check.js')).checkServer(server, ids, { signal, warn, redact: swarm.secrets.redact }),
    })

  return {
    check: (name) => void find(name),
    load(name) {
      const model = loaded.get(name) ?? find(name)()
      loaded.set(name, model)
      return model
    },
  }
}

const prefixOf = (name: string): string => name.split('/')[0] ?? ''
const idOf = (name: string): string => name.split('/').slice(1).join('/')

function* keysOf({ config, system: { env } }: Swarm, settings: ProviderSettings[]): Generator<string | undefined> {
  for (const { keys } of BUILT_IN.values()) for (const key of keys) yield env[key]
  for (const { provider } of config.models.values()) yield* cloudKeys(provider, env)
  for (const { apiKey, headers = {} } of settings) {
    if (typeof apiKey === 'string') yield apiKey
    for (const [header, value] of Object.entries(headers))
      if (/auth|key|token/i.test(header)) yield value.replace(/^Bearer /, '')
  }
}

function connect({ system, secrets }: Swarm, settings: Map<string, ProviderSettings>, name: string): Server {
  const { env } = system
  const prefix = prefixOf(name)
  const own = settings.get(prefix)
  const usual = BUILT_IN.get(prefix) ?? (own && CUSTOM)
  if (!usual) {
    const known = [...new Set([...BUILT_IN.keys(), ...settings.keys()])].join(', ')
    throw new SwarmError(
      'CONFIG',
      `"${name}" names no known provider. Use one of ${known}, or add it with modelAgent({ providers }).`,
    )
  }
  const baseURL = own?.baseURL ?? usual.baseURL(env)
  if (!baseURL) throw new SwarmError('CONFIG', `modelAgent: providers.${prefix}.baseURL is missing.`)
  const variable = own?.apiKey ? undefined : usual.keys.find((key) => env[key]?.trim())
  const apiKey = variable ? env[variable]?.trim() : own?.apiKey || undefined
  const keySource = variable ?? `providers.${prefix}.apiKey`
  if (!apiKey && usual.keys.length > 0) {
    throw new SwarmError(
      'CONFIG',
      `${name} needs a key. Set ${usual.keys.join(' or ')}, in the environment or in a .env beside the config.`,
    )
  }
  if (!apiKey && own && 'apiKey' in own)
    throw new SwarmError('CONFIG', `modelAgent: ${keySource} is empty. Set the variable that the config reads it from.`)

  const provider = BY_VARIABLE[keySource] ?? usual
  const plain = { name: prefix, baseURL, headers: own?.headers, fetch: system.fetch as typeof fetch }
  const key =
    typeof apiKey === 'function'
      ? fetchWithKey(apiKey, { provider, keySource, secrets, send: plain.fetch })
      : { apiKey }
  return { provider, keySource, connection: { ...plain, ...key } }
}

/** The ids that the config names on each server. A model object has no list that we could ask for. */
function modelsInUse(config: Swarm['config'], serverOf: (name: string) => Server): Map<Server, string[]> {
  const found = new Map<Server, string[]>()
  for (const name of new Set([config.model, ...config.members.map(({ model }) => model)])) {
    if (!name || config.models.has(name)) continue
    try {
      const server = serverOf(name)
      found.set(server, [...(found.get(server) ?? []), idOf(name)])
    } catch {
      // The check of each member that uses it says what is missing.
    }
  }
  return found
}
