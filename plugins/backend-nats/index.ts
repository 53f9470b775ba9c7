import type * as z from 'zod'
import { sharedSecret } from '../../lib/services/marks.js'
import { parseOptions, type Lifetime, type Plugin, type Service } from '../../core/index.js'
import type { Cluster } from './cluster.js'
import { watchMoves } from './moves.js'
import type { NodeOptions } from './node.js'
import { clusterKey, KEY_VARIABLE, settingsSchema } from './settings.js'

const NAME = 'backend-nats'

/** What `swarm node` runs. It resolves once the signal has aborted and its members are gone. */
export const nodeService: Service<(options: NodeOptions) => Promise<void>> = { name: NAME }

/** Runs members with `backend: 'nats'` on other machines, each of which runs `swarm node`. */
export const natsBackend = (given: z.input<typeof settingsSchema>): Plugin => ({
  name: NAME,
  apply(swarm) {
    const settings = parseOptions('natsBackend', settingsSchema, given)
    for (const secret of [swarm.system.env[KEY_VARIABLE]?.trim(), settings.pass, settings.token])
      swarm.secrets.add(secret)
    const keyText = swarm.system.env[KEY_VARIABLE]?.trim()
    if (keyText) swarm.provide(sharedSecret, keyText)
    const tellOfMove = watchMoves(swarm)
    let isUsed = false
    let team: Lifetime | undefined
    let cluster: Promise<Cluster> | undefined
    const open = (life: Lifetime): Promise<Cluster> =>
      (cluster ??= import('./cluster.js').then(({ openCluster }) => openCluster(swarm, settings, life)))

    swarm.provide(nodeService, async (options) => (await import('./node.js')).runNode(swarm, settings, options))
    swarm.checks.add({ name: 'nats', run: async () => (await import('./broker.js')).probe(swarm, settings) })
    // A team with a remote member does not start without its broker.
    swarm.hooks.onStart.tap(NAME, async (life) => {
      team = life
      if (isUsed) await open(life)
    })
    swarm.backends.add({
      name: 'nats',
      isRemote: true,
      check() {
        clusterKey(swarm)
        isUsed = true
      },
      async start(member, signal, waitsFor) {
        if (!team) throw new Error('The team has not started.')
        const opened = await open(team).catch((error: unknown) => {
          // The next start tries the broker again.
          cluster = undefined
          throw error
        })
        const running = await opened.start(member, signal, waitsFor)
        tellOfMove(member.name, running)
        return running
      },
    })
  },
})
