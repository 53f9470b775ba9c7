import type { Swarm } from '../../core/index.js'

/** The built-in providers that send a bill. The catalogue has the same names for them. */
const BUILT_IN = ['anthropic', 'openai', 'google', 'openrouter']

/** By the `provider` of an AI SDK model object. */
const OBJECTS = Object.entries({
  anthropic: /^anthropic\.messages$/,
  openai: /^openai\.(responses|chat)$/,
  google: /^(google\.generative-ai$|(google\.vertex|googleVertex|vertex)\.(chat|anthropic))/,
  openrouter: /^openrouter(\.chat)?$/,
  aws: /^(amazon-bedrock$|bedrock\.anthropic\.|bedrock-mantle\.)/,
  azure: /^azure\./,
})

/** Who sends the bill for a member's model, and the model's id there. Nothing for a local or custom server. */
export function vendorOf({ config }: Swarm, model: string): { vendor: string; id: string } | undefined {
  const object = config.models.get(model)
  const [prefix, ...rest] = model.split('/')
  const vendor = object
    ? OBJECTS.find(([, pattern]) => pattern.test(object.provider))?.[0]
    : BUILT_IN.find((name) => name === prefix)
  const id = object?.modelId ?? rest.join('/')
  // OpenAI's client reaches many servers, and these open weights run on anybody's.
  const isSelfHosted = vendor === 'openai' && id.startsWith('gpt-oss')
  return vendor && !isSelfHosted ? { vendor, id } : undefined
}
