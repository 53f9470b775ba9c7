// The build runs this file and ships only its result, since the catalogue's package takes 110 ms to import.
import { waitForUpdate, type ModelInfo, type ModelPrice, type Provider } from '@pydantic/genai-prices'
import type { MemberSpec } from '../../core/index.js'

type Price = NonNullable<MemberSpec['price']>

export interface Row {
  match: ModelInfo['match']
  contextWindow?: number
  /** The last whose day has come holds. */
  prices: { from?: string; price?: Price }[]
}

// No update is ever asked for, so this is the data in the package.
const providers = (await waitForUpdate()) ?? []

/** Each vendor's rows, in the order to try them. They are JSON text, so that only those in use are parsed. */
export default Object.fromEntries(
  ['anthropic', 'openai', 'google', 'openrouter', 'aws', 'azure'].map((id) => [id, JSON.stringify(rowsOf(id))]),
)

function rowsOf(id: string): Row[] {
  const sources = [id, ...(providerOf(id).fallback_model_providers ?? [])]
  return sources
    .flatMap((source) => providerOf(source).models)
    .map(({ match, context_window, prices }) => ({
      match,
      contextWindow: context_window,
      // A rate for the peak hours comes last, and so holds all day: a cap must not count too little.
      prices: (Array.isArray(prices) ? prices : [{ prices }]).map(({ constraint, prices: rates }) => ({
        from: constraint?.type === 'start_date' ? constraint.start_date : undefined,
        price: priceOf(rates),
      })),
    }))
}

function providerOf(id: string): Provider {
  const provider = providers.find((candidate) => candidate.id === id)
  if (!provider) throw new Error(`@pydantic/genai-prices has no provider "${id}".`)
  return provider
}

function priceOf(rates: ModelPrice): Price | undefined {
  const { input_mtok: input, output_mtok: output, cache_read_mtok: read, cache_write_mtok: write } = rates
  // No rates at all mark a free model. Only other rates mark one that is not paid by the token.
  if (input === undefined && Object.keys(rates).length > 0) return undefined
  const above = (tokens: number) => ({
    input: rateAbove(input, tokens),
    cachedInput: rateAbove(read ?? input, tokens),
    cacheWrite: rateAbove(write ?? input, tokens),
    output: rateAbove(output, tokens),
  })
  const starts = [input, output, read, write].flatMap((rate) =>
    typeof rate === 'object' ? rate.tiers.map(({ start }) => start) : [],
  )
  const tiers = [...new Set(starts)].map((start) => ({ above: start, ...above(start) }))
  return { ...above(-1), ...(tiers.length > 0 && { tiers }) }
}

function rateAbove(rate: ModelPrice[string] = 0, tokens: number): number {
  if (typeof rate === 'number') return rate
  return rate.tiers.toSorted((a, b) => a.start - b.start).findLast(({ start }) => start <= tokens)?.price ?? rate.base
}
