// Gemini refuses a tool call that comes back without its signature. Over chat completions, the SDK alone loses it.
import type { MetadataExtractor } from '@ai-sdk/openai-compatible'
import type { JSONValue, SharedV3ProviderOptions } from '@ai-sdk/provider'
import * as z from 'zod'

const chunkWithDetails = z.object({
  choices: z.tuple([
    z.object({ delta: z.object({ reasoning_details: z.array(z.record(z.string(), z.json())).nullish() }) }),
  ]),
})

/** Collects the signatures that OpenRouter sends beside a reply. */
export const openRouterSignatures: MetadataExtractor = {
  extractMetadata: async () => undefined,
  createStreamExtractor() {
    const signatures: JSONValue[] = []
    return {
      processChunk(chunk) {
        for (const detail of chunkWithDetails.safeParse(chunk).data?.choices[0].delta.reasoning_details ?? [])
          if (detail.type === 'reasoning.encrypted' && detail.format === 'google-gemini-v1') signatures.push(detail)
      },
      buildMetadata: () => (signatures.length > 0 ? { wholeReply: { reasoning_details: signatures } } : undefined),
    }
  },
}

/** The SDK stores a call's signature under the server's name, and looks for it under Google's. */
export function withSignature(meta: SharedV3ProviderOptions | undefined): SharedV3ProviderOptions | undefined {
  const signed = meta && Object.values(meta).find(({ thoughtSignature }) => thoughtSignature)
  return signed ? { google: signed, ...meta } : meta
}
