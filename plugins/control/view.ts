import * as z from 'zod'
import { options, type Swarm, type SwarmEvent } from '../../core/index.js'
import type { HostMethods } from '../../lib/services/host-methods.js'
import type { ViewWatch } from '../../lib/view/index.js'

const MAX_NOTICES = 50

/** Serves the team's view, which is neither loaded nor built until somebody asks for it. */
export function addViewMethods(swarm: Swarm, { add }: HostMethods): void {
  // These are in no file, so the view could not read them back.
  const notices: SwarmEvent[] = []
  swarm.hooks.onEvent.tap('control', (event) => {
    if (event.type !== 'started' && event.type !== 'notice' && event.type !== 'quiet') return
    if (notices.push(event) > MAX_NOTICES) notices.shift()
  })
  const watch = async (): Promise<ViewWatch> => (await import('../../lib/view/index.js')).watchView(swarm, notices)

  const count = z.int().nonnegative().optional()
  add('(view)', options({ since: count }).default({}), async ({ since }) => {
    const { version, view } = await watch()
    return { version: version(), view: since === version() ? undefined : view() }
  })
  add('(history)', options({ name: z.string(), before: count }), async ({ name, before }) =>
    (await watch()).history(name, before),
  )
}
