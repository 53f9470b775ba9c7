import type { MetadataExtractor, OpenAICompatibleProviderSettings } from '@ai-sdk/openai-compatible'
import type { LanguageModelV3 } from '@ai-sdk/provider'
import { openRouterSignatures } from './signatures.js'

type Load = (connection: OpenAICompatibleProviderSettings, id: string) => Promise<LanguageModelV3>

const compatible =
  (metadataExtractor?: MetadataExtractor): Load =>
  async (connection, id) =>
    (await import('@ai-sdk/openai-compatible')).createOpenAICompatible({
      ...connection,
      includeUsage: true,
      metadataExtractor,
    })(id)

export const chatModel = compatible()
export const ollamaModel = compatible()
export const openRouterModel = compatible(openRouterSignatures)
