import type { Swarm } from '../../core/index.js'
import type { Containment } from '../../lib/services/containment.js'
import { listWithin, standing } from '../../lib/services/standing.js'
import type { Settings } from './options.js'

const MAX_HOSTS_BYTES = 160

/** Tells each member what the sandbox lets it do unasked. */
export function tellSandbox(swarm: Swarm, box: Containment, settings: Settings): void {
  const facts = swarm.use(standing)
  facts?.add('sandbox', (member, mode) =>
    box.autoAllows(member) && mode !== 'default' && mode !== 'plan'
      ? 'Commands run unasked in the sandbox.'
      : undefined,
  )
  facts?.add('hosts', (member) =>
    box.covers(member) && settings.allowDomains.length > 0
      ? `Commands may connect to: ${listWithin(settings.allowDomains, MAX_HOSTS_BYTES)}`
      : undefined,
  )
}
