import { createHash } from 'node:crypto'
import * as z from 'zod'
import { options, parseOptions, type Plugin, type Step, type Swarm } from '../../core/index.js'
import { modelFacts, withCacheWrite } from '../../lib/price.js'
import { limits, memberLimits, type BudgetLimits } from './limits.js'
import { watchLoops } from './loops.js'
import { limitSpawns } from './spawns.js'
import { watchSpend } from './spend.js'
import { requirePrice, unpricedSpend, warnOfUncounted } from './uncounted.js'

export type { BudgetLimits }

/** The team's limits, for one run. */
export interface BudgetOptions extends BudgetLimits {
  /** The same limits, for each member. One that reaches its own stops the team. */
  perMember?: BudgetLimits
  /** How many members the lead may spawn in a run. Default: 20. */
  maxSpawns?: number
  /** How many messages may pass with no other tool call in the team. Default: 40. */
  maxExchanges?: number
}

const NAME = 'budget'
const schema = options({
  ...limits,
  perMember: memberLimits.default({}),
  maxSpawns: z.int().nonnegative().default(20),
  maxExchanges: z.int().positive().default(40),
})

/** A layer's budget runs beside the config's, with its own files and line of status, and says who stopped the team. */
function apart(swarm: Swarm, layer: string): Swarm {
  const id = createHash('sha256').update(layer).digest('hex').slice(0, 8)
  return {
    ...swarm,
    store: (name, shape, dir) => swarm.store(`${name}-${id}`, shape, dir),
    status: { ...swarm.status, add: (name, section) => swarm.status.add(`${name} (${layer})`, section) },
    end: (status, reason) => swarm.end(status, `${reason} The ${layer} sets this limit.`),
  }
}

/** Stops the team at a limit, and breaks off loops. */
export const budget = (given: BudgetOptions = {}): Plugin => ({
  name: NAME,
  apply(whole) {
    const swarm = whole.layer ? apart(whole, whole.layer) : whole
    const { perMember, maxSpawns, maxExchanges, ...team } = parseOptions(NAME, schema, given)
    const excessOf = watchSpend(swarm, team, perMember)
    // A layer's defaults would undo a limit that the config has raised.
    const loopOf = swarm.layer && !given.maxExchanges ? undefined : watchLoops(swarm, maxExchanges)
    if (!swarm.layer || given.maxSpawns !== undefined) limitSpawns(swarm, maxSpawns)

    const hasCostCap = (team.maxCostUsd ?? perMember.maxCostUsd) !== undefined
    if (hasCostCap || (team.maxTokens ?? perMember.maxTokens)) warnOfUncounted(swarm, hasCostCap)

    function check({ member }: Step): Promise<void> | undefined {
      const excess = excessOf(member) ?? (hasCostCap ? unpricedSpend(swarm, member) : undefined)
      if (excess) {
        swarm.end('budget', excess)
        // A refusal would close the turn. Left waiting, it is cut off by the team's end, and resumes.
        return new Promise(() => {})
      }
      const loop = loopOf?.(member.name)
      if (loop) throw new Error(loop)
      return undefined
    }
    // A step is checked after its wait for a free model call, during which others may have spent the rest.
    swarm.hooks.onStep.tap({ name: NAME, order: 'post' }, check)

    if (!hasCostCap) return
    swarm.hooks.onSpawn.tap({ name: NAME, order: 'post' }, async (spec) => {
      // The catalogue may be listed after this plugin, or not at all.
      const priced = withCacheWrite((await swarm.use(modelFacts)?.(spec)) ?? spec)
      requirePrice(swarm, priced)
      return priced
    })
  },
})
