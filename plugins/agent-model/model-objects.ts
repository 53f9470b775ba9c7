import type { LanguageModelV3, LanguageModelV3CallOptions, LanguageModelV3StreamPart } from '@ai-sdk/provider'
import { SwarmError, type Swarm } from '../../core/index.js'

/** The variables in which each cloud's package, or its login library, finds a key. */
const CLOUD_KEYS: [provider: RegExp, variable: RegExp][] = [
  [
    /bedrock/i,
    /^AWS_(ACCESS_KEY_ID|SECRET_ACCESS_KEY|SESSION_TOKEN|BEARER_TOKEN_BEDROCK|CONTAINER_AUTHORIZATION_TOKEN)$/,
  ],
  [/vertex/i, /^GOOGLE_(VERTEX_API_KEY|PRIVATE_KEY|PRIVATE_KEY_ID|APPLICATION_CREDENTIALS)$/],
  [/azure/i, /^AZURE_(\w*API_KEY|OPENAI_KEY|CLIENT_SECRET)$/],
]

/** Only for a cloud that serves a model: in any other team, its keys are there for the commands. */
export const cloudKeys = (provider: string, env: Swarm['system']['env']): (string | undefined)[] =>
  CLOUD_KEYS.filter(([cloud]) => cloud.test(provider)).flatMap(([, variable]) =>
    Object.keys(env)
      .filter((name) => variable.test(name))
      .map((name) => env[name]),
  )

/** Throws at once for an object that we can't call. */
export function objectLoader(name: string, object: object): () => Promise<LanguageModelV3> {
  const version: unknown = Reflect.get(object, 'specificationVersion')
  if (version === 'v3') return async () => object as LanguageModelV3
  if (version === 'v4') return async () => fromV4(object as LanguageModelV3)
  throw new SwarmError(
    'CONFIG',
    `The model object ${name} follows specification ${String(version)}. Use a provider package that follows v3 or v4.`,
  )
}

/** In all that we send and read, v4 differs from v3 only by a file's data, pings and one reason to finish. */
const fromV4 = (model: LanguageModelV3): LanguageModelV3 => ({
  specificationVersion: 'v3',
  provider: model.provider,
  modelId: model.modelId,
  supportedUrls: {},
  doGenerate: (request) => model.doGenerate(withTaggedFiles(request)),
  async doStream(request) {
    const { stream, ...rest } = await model.doStream(withTaggedFiles(request))
    const known = new TransformStream<LanguageModelV3StreamPart, LanguageModelV3StreamPart>({
      transform: (part, output) => (isOnlyV4(part) ? undefined : output.enqueue(part)),
    })
    return { ...rest, stream: stream.pipeThrough(known) }
  },
})

/** Without its `interrupted` finish, a stream is seen to have broken off, and is asked for again. */
const isOnlyV4 = (part: { type: string; finishReason?: { unified: string } }): boolean =>
  part.type === 'ping' || part.finishReason?.unified === 'interrupted'

function withTaggedFiles(request: LanguageModelV3CallOptions): LanguageModelV3CallOptions {
  const prompt = request.prompt.map((message) => {
    if (message.role !== 'user') return message
    const content = message.content.map((part) =>
      part.type === 'file' ? { ...part, data: { type: 'data', data: part.data } } : part,
    )
    return { ...message, content }
  })
  return { ...request, prompt } as LanguageModelV3CallOptions
}
