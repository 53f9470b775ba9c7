import * as z from 'zod'
import { options, parseOptions, SwarmError, type Plugin } from '../../core/index.js'
import type { Server } from './call.js'
import { Context } from './context.js'
import { AGENT, createGate, PROVEN_MODEL } from './gate.js'
import { takeTurn } from './loop.js'
import { Omissions } from './omissions.js'
import { createPlaces } from './places.js'
import { createModels, providerSettings, type ProviderSettings } from './providers.js'

export type { KeyFunction } from './key-function.js'
export type { ProviderSettings }

const LEAST_PLACES = 64
const LONGEST_TIMER_MS = 2 ** 31 - 1

export interface ModelAgentOptions {
  /** OpenAI-compatible servers, by the name that goes before the slash. A built-in name changes that provider's settings. */
  providers?: Record<string, ProviderSettings>
  /** How long a model call may go without any part of its reply, before it is made again. Default: 10 minutes. */
  idleTimeoutMs?: number
}

const schema = options({
  providers: z.record(z.string().regex(/^[\w-]+$/), providerSettings).default({}),
  idleTimeoutMs: z.int().positive().max(LONGEST_TIMER_MS).default(600_000),
})

/** Takes members' turns with a language model. */
export const modelAgent = (given: ModelAgentOptions = {}): Plugin => ({
  name: 'agent-model',
  apply(swarm) {
    if (swarm.agents.get(AGENT))
      throw new SwarmError(
        'CONFIG',
        'modelAgent() is listed twice, or another plugin adds an agent named "model". Keep one, with all your `providers`.',
      )
    const { providers, idleTimeoutMs } = parseOptions('modelAgent', schema, given)
    const models = createModels(swarm, providers)
    const placeFor = createPlaces(Math.max(swarm.config.maxConcurrentCalls, LEAST_PLACES))
    swarm.hooks.onStep.tap('agent-model', createGate(swarm))
    swarm.agents.add({
      name: AGENT,
      callsModel: true,
      reportsUsage: true,
      check: ({ model }) => models.check(model),
      // An idle member loads no provider package.
      create({ spec, serve }) {
        const server: Server = { idleTimeoutMs }
        serve(PROVEN_MODEL, (name) => {
          server.provenModel = () => models.load(z.string().parse(name))
        })
        const gauge = { ratio: 1 }
        const omissions = new Omissions()
        return {
          async turn(turn) {
            const context = new Context(turn, spec, gauge)
            const place = placeFor(() => context.drop())
            const model = await models.load(spec.model)
            return takeTurn(turn, { spec, model, server, context, omissions, place, mask: swarm.secrets.mask }).finally(
              place.leave,
            )
          },
        }
      },
    })
  },
})
