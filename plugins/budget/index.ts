import * as z from 'zod'
import { options, parseOptions, type Plugin, type Step } from '../../core/index.js'
import { withCacheWrite } from '../catalogue/index.js'
import { limits, memberLimits } from './limits.js'
import { watchLoops } from './loops.js'
import { limitSpawns } from './spawns.js'
import { watchSpend } from './spend.js'
import { requirePrice, unpricedSpend, warnOfUncounted } from './uncounted.js'

const NAME = 'budget'
const schema = options({
  ...limits,
  /** The same limits, for each member. One that reaches its own stops the team. */
  perMember: memberLimits.default({}),
  /** How many members the lead may spawn in a run. */
  maxSpawns: z.int().nonnegative().default(20),
  /** How many messages may pass with no other tool call in the team. */
  maxExchanges: z.int().positive().default(40),
})

/** Stops the team at a limit, and breaks off loops. */
export const budget = (given: z.input<typeof schema> = {}): Plugin => ({
  name: NAME,
  apply(swarm) {
    const { perMember, maxSpawns, maxExchanges, ...team } = parseOptions(NAME, schema, given)
    const excessOf = watchSpend(swarm, team, perMember)
    const loopOf = watchLoops(swarm, maxExchanges)
    limitSpawns(swarm, maxSpawns)

    const hasCostCap = (team.maxCostUsd ?? perMember.maxCostUsd) !== undefined
    if (hasCostCap || (team.maxTokens ?? perMember.maxTokens)) warnOfUncounted(swarm, hasCostCap)

    function check({ member }: Step): Promise<void> | undefined {
      const excess = excessOf(member) ?? (hasCostCap ? unpricedSpend(swarm, member) : undefined)
      if (excess) {
        swarm.end('budget', excess)
        // A refusal would close the turn. Left waiting, it is cut off by the team's end, and resumes.
        return new Promise(() => {})
      }
      const loop = loopOf(member.name)
      if (loop) throw new Error(loop)
      return undefined
    }
    // Tapped last, whatever the plugins' order, so that a step is checked after its wait in the model gate.
    swarm.hooks.onStart.tap(NAME, () => swarm.hooks.onStep.tap(NAME, check))

    if (!hasCostCap) return undefined
    // Tapped after the catalogue, which waits likewise for the other plugins. A cap counts cache writes even without it.
    return Promise.resolve().then(() =>
      swarm.hooks.onSpawn.tap(NAME, (spec) => {
        requirePrice(swarm, spec)
        return withCacheWrite(spec)
      }),
    )
  },
})
