import { parseOptions, SwarmError, type Plugin, type SwarmEvent } from '../../core/index.js'
import { hostMethods, type HostMethods } from '../../lib/services/host-methods.js'
import { addStandardMethods } from './methods.js'
import { serve } from './server.js'
import { addViewMethods } from './view.js'

/** Lets the user's other terminals read and steer the team, through a private socket. */
export const control = (): Plugin => ({
  name: 'control',
  answersVia: 'terminal',
  apply(swarm) {
    const handlers = new Map<string, (params: unknown) => unknown>()
    const methods: HostMethods = {
      add(name, schema, handle) {
        if (name === 'watch' || handlers.has(name))
          throw new SwarmError('CONFIG', `There is already a host method named "${name}".`)
        handlers.set(name, (params) => handle(parseOptions(name, schema, params)))
      },
    }
    swarm.provide(hostMethods, methods)
    if (swarm.options.virtual) return
    addStandardMethods(swarm, methods)
    addViewMethods(swarm, methods)

    function dispatch(name: string, params: unknown): unknown {
      const handle = handlers.get(name)
      if (handle) return handle(params)
      throw new SwarmError('UNKNOWN_METHOD', `The running team has no plugin that serves "${name}".`)
    }

    let publish: ((event: SwarmEvent) => void) | undefined
    swarm.hooks.onStart.tap('control', async (team) => void (publish = await serve(swarm, team, dispatch)))
    swarm.hooks.onEvent.tap('control', (event) => publish?.(event))
  },
})
