import type { Settings } from './options.js'

const PROVIDERS = new Map<string, { keys: string[]; address?: string }>([
  ['anthropic', { keys: ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN'], address: 'ANTHROPIC_BASE_URL' }],
  ['openai', { keys: ['OPENAI_API_KEY'], address: 'OPENAI_BASE_URL' }],
  ['google', { keys: ['GOOGLE_GENERATIVE_AI_API_KEY', 'GEMINI_API_KEY'] }],
  ['openrouter', { keys: ['OPENROUTER_API_KEY'] }],
  ['ollama', { keys: [], address: 'OLLAMA_HOST' }],
])
const PROXIES = ['HTTPS_PROXY', 'HTTP_PROXY', 'NO_PROXY'].flatMap((name) => [name, name.toLowerCase()])

/** The user's variables that this provider needs, and no others. Throws if its key is missing. */
export function providerEnv({ model, provider, baseURL }: Settings, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const known = PROVIDERS.get(provider)
  if (!known && !baseURL)
    throw new Error(
      `"${model}" names no known provider. Use one of ${[...PROVIDERS.keys()].join(', ')}, or pass --base-url.`,
    )
  // A provider's key never goes to the server that --base-url names.
  const keys = baseURL ? ['EVAL_API_KEY'] : (known?.keys ?? [])
  if (known?.keys.length && !keys.some((name) => env[name]?.trim()))
    throw new Error(
      `${model} needs a key. Set ${keys.join(' or ')}${baseURL ? `, or write --model local/${model.slice(provider.length + 1)} for a server that needs none` : ''}.`,
    )
  const names = [...keys, known?.address, ...PROXIES, 'NODE_EXTRA_CA_CERTS']
  return Object.fromEntries(Object.entries(env).filter(([name]) => names.includes(name)))
}
