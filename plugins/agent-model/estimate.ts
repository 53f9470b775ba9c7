import type { LanguageModelV3CallOptions } from '@ai-sdk/provider'
import type { Reply } from './reply.js'
import { CHARS_PER_TOKEN, IMAGE_CHARS, sizeOf, sum } from './size.js'

const NO_USAGE = `Its server reports no token usage, so tokens and cost are estimates, at ${CHARS_PER_TOKEN} characters a token.`

/** Fills in the counts that a server left out, so that budgets still bind. */
export function withUsage(reply: Reply, request: LanguageModelV3CallOptions): Reply {
  const { usage, parts, warnings } = reply
  const inputTokens = usage.inputTokens || tokensOf(sizeOfRequest(request))
  const outputTokens = usage.outputTokens || tokensOf(sizeOf({ kind: 'reply', at: 0, parts }))
  return {
    ...reply,
    usage: { ...usage, inputTokens, outputTokens },
    ...(usage.inputTokens === 0 && { isEstimate: true, warnings: [...warnings, NO_USAGE] }),
  }
}

const tokensOf = (chars: number): number => Math.ceil(chars / CHARS_PER_TOKEN)

function sizeOfRequest({ prompt, tools = [] }: LanguageModelV3CallOptions): number {
  const sizes = prompt.flatMap(({ content }) =>
    typeof content === 'string'
      ? content.length
      : content.map((part) =>
          part.type === 'file' ? IMAGE_CHARS : JSON.stringify({ ...part, providerOptions: undefined }).length,
        ),
  )
  return sum(sizes) + JSON.stringify(tools).length
}
