import { messageOf, SwarmError } from '../errors.js'
import { suggest } from '../options.js'
import type { Hooks } from './hook-types.js'

const lastUnknown = new WeakMap<Hooks, string>()

/**
 * Reading a misspelt hook throws, with the likely one. A name that is like no hook gives `undefined`,
 * so that a plugin can test for a hook of a later version.
 */
export function catchMisspellings(known: Hooks): Hooks {
  const names = Object.keys(known)
  const hooks: Hooks = new Proxy(Object.freeze(known), {
    get(target, key) {
      if (typeof key === 'symbol' || key in target) return Reflect.get(target, key) as unknown
      const nearMiss = suggest(key, names)
      const longer = names.filter((name) => name.startsWith(key))
      const advice = longer.length > 0 ? `Did you mean "${longer.join('" or "')}"?` : nearMiss
      const problem = `There is no hook "${key}". ${advice}`
      if (nearMiss.startsWith('Did you mean') && key !== 'then') throw new SwarmError('CONFIG', problem)
      lastUnknown.set(hooks, problem)
      return undefined
    },
  })
  return hooks
}

/** Why a plugin's `apply` failed. If it tapped a hook that does not exist, the engine's own words don't say which. */
export function applyFailure(hooks: Hooks, error: unknown): string {
  const isMissingTap = error instanceof TypeError && /'tap(Promise)?'/.test(error.message)
  return (isMissingTap && lastUnknown.get(hooks)) || messageOf(error)
}
