import type { MemberSpec, Plugin, Swarm } from '../../core/index.js'
import { modelFacts, withCacheWrite } from '../../lib/price.js'
import { vendorOf } from './vendors.js'

const NAME = 'catalogue'

/** Gives each member the price and context window of its model, where the config gives none. */
export const catalogue = (): Plugin => ({
  name: NAME,
  apply(swarm) {
    async function complete(spec: MemberSpec): Promise<MemberSpec> {
      const known = await knownOf(swarm, spec)
      return withCacheWrite({
        ...spec,
        price: spec.price ?? known?.price,
        contextWindow: spec.contextWindow ?? known?.contextWindow,
      })
    }
    swarm.provide(modelFacts, complete)
    // Other plugins may change a member's model or price first.
    swarm.hooks.onSpawn.tap({ name: NAME, order: 'post' }, complete)
  },
})

async function knownOf(swarm: Swarm, { agent, model }: MemberSpec) {
  const source = model && swarm.agents.get(agent)?.callsModel ? vendorOf(swarm, model) : undefined
  return source && (await import('./look-up.js')).lookUp(source.vendor, source.id)
}
