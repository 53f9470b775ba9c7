import type { Swarm } from '../../core/index.js'
import type { Timeline } from './view.js'

const MAX_CHANGES = 200

/** Keeps each member's latest changes of state under this host. */
export function watchTimeline(swarm: Swarm): () => Timeline {
  const lanes = new Map<string, Timeline['lanes'][number]['changes']>()
  swarm.hooks.onEvent.tap('approval-web', (event) => {
    if (event.type === 'member_removed') lanes.delete(event.member)
    if (event.type !== 'member_changed') return
    const { name, state } = event.member
    const lane = lanes.get(name) ?? []
    if (lane.at(-1)?.state !== state) lanes.set(name, [...lane.slice(1 - MAX_CHANGES), { at: event.at, state }])
  })
  return () => ({
    now: Date.now(),
    lanes: swarm.members.list().map(({ name }) => ({ name, changes: lanes.get(name) ?? [] })),
  })
}
