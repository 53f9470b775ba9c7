import * as z from 'zod'
import type { LoadedPolicy } from '../config/policy.js'
import { SwarmError } from '../errors.js'
import { problemsOf } from '../options.js'
import { plugins } from '../plugin/config-schema.js'
import type { Hook, Hooks, TapOptions } from '../plugin/hook-types.js'
import type { Plugin, Swarm } from '../plugin/swarm.js'
import { flatten } from './resolve-config.js'

/** A policy above the config. */
export interface Layer {
  /** `policy`, and its path if it has one. */
  name: string
  plugins: Plugin[]
}

const schema = z.strictObject({ plugins }, { error: 'It must export { plugins: [...] }, and nothing else.' })

export function resolveLayer({ policy, path }: LoadedPolicy): Layer {
  const name = path ? `policy ${path}` : 'policy'
  const parsed = schema.safeParse(policy)
  if (!parsed.success)
    throw new SwarmError('POLICY', `The ${name} is not valid. ${problemsOf(parsed.error).join('; ')}`)
  return { name, plugins: flatten(parsed.data.plugins) }
}

/** What a layer's plugin is given. Its taps are made through `asPlugin`, so they name the layer even after an `await`. */
export function layerView(swarm: Swarm, layer: string, asPlugin: (tap: () => void) => void): Swarm {
  const own = Object.entries(swarm.hooks).map(([name, hook]: [string, Hook<unknown[]>]) => {
    const tap: Hook<unknown[]>['tap'] = (given, fn) => {
      const options: TapOptions = typeof given === 'string' ? { name: given } : given
      // A layer judges a member as the config's plugins have left it.
      const order = options.order ?? (name === 'onSpawn' ? 'post' : undefined)
      asPlugin(() => hook.tap({ ...options, order }, fn))
    }
    return [name, { value: { tap, tapPromise: tap }, enumerable: true }]
  })
  return { ...swarm, layer, hooks: Object.create(swarm.hooks, Object.fromEntries(own)) as Hooks }
}
