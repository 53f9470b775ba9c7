import type { MemberSpec, Service } from '../core/index.js'

// Anthropic's surcharge for writing to its five-minute cache. Leaving it out would let a bill pass its cap.
const CACHE_WRITE_FACTOR = 1.25

/** Fills in what is known of a member's model: its price and context window. */
export const modelFacts: Service<(spec: MemberSpec) => Promise<MemberSpec>> = { name: 'catalogue' }

/** Completes a typed price that names no rate for cache writes. */
export function withCacheWrite(spec: MemberSpec): MemberSpec {
  if (!spec.price) return spec
  const { tiers } = spec.price
  return { ...spec, price: { ...complete(spec.price), ...(tiers && { tiers: tiers.map(complete) }) } }
}

const complete = <Rates extends { input: number; cacheWrite?: number }>(rates: Rates): Rates => ({
  ...rates,
  cacheWrite: rates.cacheWrite ?? rates.input * CACHE_WRITE_FACTOR,
})
