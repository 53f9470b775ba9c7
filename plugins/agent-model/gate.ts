import type { Step, Swarm } from '../../core/index.js'

/** The `onStep` tap that holds `maxConcurrentCalls`, and a provider's back-off, for the whole team. First come, first served. */
export function createGate(swarm: Swarm): (step: Step) => Promise<void> | undefined {
  const queue = new Set<{ provider: string; enter(): void }>()
  const pauses = new Map<string, { until: number; timer: NodeJS.Timeout }>()
  let free = swarm.config.maxConcurrentCalls

  // A member whose provider is paused keeps its place, and takes no slot from the others.
  function admit(): void {
    for (const waiter of queue) {
      if (free === 0) return
      if (pauses.has(waiter.provider)) continue
      queue.delete(waiter)
      waiter.enter()
    }
  }

  function pause(provider: string, ms: number): void {
    const current = pauses.get(provider)
    const until = Date.now() + ms
    if (current && current.until >= until) return
    clearTimeout(current?.timer)
    const timer = setTimeout(() => {
      pauses.delete(provider)
      admit()
    }, ms)
    pauses.set(provider, { until, timer: timer.unref() })
    if (!current)
      swarm.emit({
        type: 'notice',
        level: 'warning',
        text: `Backing off: no call goes to ${provider} for ${Math.ceil(ms / 1000)} s.`,
      })
  }

  return ({ member, onEnd }) => {
    if (member.agent !== 'model') return undefined
    const [provider = ''] = (member.model ?? '').split('/')
    return new Promise((resolve) => {
      const waiter = { provider, enter: () => (free--, resolve()) }
      queue.add(waiter)
      onEnd(({ retryMs }) => {
        if (!queue.delete(waiter)) free++
        if (retryMs !== undefined) pause(provider, retryMs)
        admit()
      })
      admit()
    })
  }
}
