import type { Step, Swarm } from '../../core/index.js'

/** The name of this plugin's agent, which takes the turns of every member that names no other. */
export const AGENT = 'model'

// After a back-off, calls go out a little faster than the provider took them before it, and faster with each call.
const FIRST_GAP_SHARE = 0.9
const NEXT_GAP_SHARE = 0.99
const LONGEST_GAP_MS = 200

/** Tells a member whose call failed the name of a model that its server has answered for. */
export const PROVEN_MODEL = 'agent-model.proven'

/** How calls go to one provider. While it has a timer, none does. */
interface Lane {
  timer?: NodeJS.Timeout
  pausedUntil: number
  gapMs: number
  /** Calls that were not refused, `since` the last back-off ended. */
  accepted: number
  since: number
  /** The models that the provider has answered for, the latest last. */
  proven: Set<string>
}

interface Waiter {
  lane: Lane
  /** Set while the member backs off alone. */
  timer?: NodeJS.Timeout
  enter(): void
}

/**
 * The `onStep` tap that holds `maxConcurrentCalls`, and a provider's back-off, for the whole team.
 * First come, first served, and a refused call goes before the rest.
 */
export function createGate(swarm: Swarm): (step: Step) => Promise<void> | undefined {
  const [retries, others] = [new Set<Waiter>(), new Set<Waiter>()]
  // For how long each member whose last call was refused waits alone.
  const refused = new Map<string, number>()
  const lanes = new Map<string, Lane>()
  let free = swarm.config.maxConcurrentCalls

  // A member whose provider is held keeps its place, and takes no slot from the others.
  function admit(): void {
    for (const queue of [retries, others]) {
      for (const waiter of queue) {
        if (free === 0) return
        const { lane } = waiter
        if (lane.timer || waiter.timer) continue
        queue.delete(waiter)
        free--
        lane.accepted++
        if (lane.gapMs >= 1) hold(lane, lane.gapMs, () => lane.gapMs * NEXT_GAP_SHARE)
        waiter.enter()
      }
    }
  }

  function hold(lane: Lane, ms: number, nextGap: () => number): void {
    clearTimeout(lane.timer)
    lane.timer = setTimeout(() => {
      lane.timer = undefined
      lane.gapMs = nextGap()
      admit()
      // No call was ready, so the team is slower than the pace, and needs none.
      if (!lane.timer) lane.gapMs = 0
    }, ms).unref()
  }

  function pause(provider: string, lane: Lane, ms: number): void {
    const until = Date.now() + ms
    if (lane.pausedUntil >= until) return
    if (lane.pausedUntil === 0)
      swarm.emit({
        type: 'notice',
        level: 'warning',
        text: `Backing off: no call goes to ${provider} for ${Math.ceil(ms / 1000)} s.`,
      })
    lane.pausedUntil = until
    hold(lane, ms, () => {
      const { accepted, since } = lane
      Object.assign(lane, { pausedUntil: 0, accepted: 0, since: Date.now() })
      return accepted > 0 ? Math.min(((lane.since - since) / accepted) * FIRST_GAP_SHARE, LONGEST_GAP_MS) : 0
    })
  }

  return ({ member: { agent, name, model = '' }, onEnd }) => {
    if (agent !== AGENT) return undefined
    const [provider = ''] = model.split('/')
    const lane = lanes.get(provider) ?? { pausedUntil: 0, gapMs: 0, accepted: 0, since: Date.now(), proven: new Set() }
    lanes.set(provider, lane)
    const aloneMs = refused.get(name)
    const queue = refused.delete(name) ? retries : others
    const entered = new Promise<void>((enter) => {
      const waiter: Waiter = { lane, enter }
      if (aloneMs)
        waiter.timer = setTimeout(() => {
          waiter.timer = undefined
          admit()
        }, aloneMs).unref()
      queue.add(waiter)
      onEnd(({ usage, error, retryMs, isAlone }) => {
        clearTimeout(waiter.timer)
        if (!queue.delete(waiter)) free++
        if (usage && !error) {
          lane.proven.delete(model)
          lane.proven.add(model)
        }
        if (retryMs !== undefined) {
          lane.accepted--
          refused.set(name, isAlone ? retryMs : 0)
          if (!isAlone) pause(provider, lane, retryMs)
        }
        admit()
      })
      admit()
    })
    if (queue === others) return entered
    return entered.then(async () => {
      // Another model is the better witness, since the fault may lie with this one.
      const proven = [...lane.proven].findLast((other) => other !== model) ?? (lane.proven.has(model) && model)
      if (proven) await swarm.members.request(name, PROVEN_MODEL, proven)
    })
  }
}
