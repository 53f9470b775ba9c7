// Models that sign their reasoning refuse a history without the signatures. Over chat completions, the SDK alone loses them.
import type { MetadataExtractor } from '@ai-sdk/openai-compatible'
import type { JSONObject, SharedV3ProviderOptions } from '@ai-sdk/provider'
import * as z from 'zod'

const chunkWithDetails = z.object({
  choices: z.tuple([
    z.object({ delta: z.object({ reasoning_details: z.array(z.record(z.string(), z.json())).nullish() }) }),
  ]),
})

/** For each type of block that comes in fragments, the field that grows. */
const GROWS = new Map<unknown, string>([
  ['reasoning.text', 'text'],
  ['reasoning.summary', 'summary'],
])

/** Collects the blocks of reasoning that OpenRouter sends beside a reply. */
export const openRouterReasoning: MetadataExtractor = {
  extractMetadata: async () => undefined,
  createStreamExtractor() {
    const blocks: JSONObject[] = []
    return {
      processChunk(chunk) {
        for (const fragment of chunkWithDetails.safeParse(chunk).data?.choices[0].delta.reasoning_details ?? [])
          addFragment(blocks, fragment)
      },
      buildMetadata() {
        // Claude refuses a block that was cut off before its signature.
        const whole = blocks.filter(
          ({ type, format, signature }) => signature || type !== 'reasoning.text' || format !== 'anthropic-claude-v1',
        )
        return whole.length > 0 ? { wholeReply: { reasoning_details: whole } } : undefined
      },
    }
  },
}

/** A signature covers its block's whole text, and ends the block: the next one may have the same index. */
function addFragment(blocks: JSONObject[], fragment: JSONObject): void {
  const last = blocks.at(-1)
  const field = GROWS.get(fragment.type)
  const differs = (key: string): boolean => (last?.[key] ?? fragment[key]) !== (fragment[key] ?? last?.[key])
  const isEnded =
    field && last?.signature && last.signature !== fragment.signature && (fragment[field] || fragment.signature)
  if (!last || !field || isEnded || ['type', 'index', 'id'].some(differs)) return void blocks.push(fragment)
  const text = [last[field], fragment[field]].join('')
  for (const [key, value] of Object.entries(fragment)) if (value || !(key in last)) last[key] = value
  last[field] = text
}

/** The SDK stores a call's signature under the server's name, and looks for it under Google's. */
export function withSignature(meta: SharedV3ProviderOptions | undefined): SharedV3ProviderOptions | undefined {
  const signed = meta && Object.values(meta).find(({ thoughtSignature }) => thoughtSignature)
  return signed ? { google: signed, ...meta } : meta
}
