import type { MemberSpec, Plugin, Swarm } from '../../core/index.js'
import { vendorOf } from './vendors.js'

const NAME = 'catalogue'
// Anthropic's surcharge for writing to its five-minute cache. Leaving it out would let a bill pass its cap.
const CACHE_WRITE_FACTOR = 1.25

/** Gives each member the price and context window of its model, where the config gives none. */
export const catalogue = (): Plugin => ({
  name: NAME,
  async apply(swarm) {
    // Tapped after the other plugins have applied, since theirs may change a member's model or price.
    await Promise.resolve()
    swarm.hooks.onSpawn.tap(NAME, async (spec) => {
      const known = await knownOf(swarm, spec)
      return withCacheWrite({
        ...spec,
        price: spec.price ?? known?.price,
        contextWindow: spec.contextWindow ?? known?.contextWindow,
      })
    })
  },
})

async function knownOf(swarm: Swarm, { agent, model }: MemberSpec) {
  const source = model && swarm.agents.get(agent)?.callsModel ? vendorOf(swarm, model) : undefined
  return source && (await import('./look-up.js')).lookUp(source.vendor, source.id)
}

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
