import { SwarmError } from '../errors.js'
import type { TeamConfig } from './config.js'
import { nameKey } from '../shapes/names.js'

type Fields = Record<string, unknown>

const isPlain = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && [Object.prototype, null].includes(Object.getPrototypeOf(value))

/**
 * Lays a repo's config over a shared one, and changes neither. Members are merged by name.
 * The plugins of both apply, so `local` can't take away a rule or a cap of `base`.
 */
export function mergeConfig(base: TeamConfig, local: TeamConfig): TeamConfig {
  if (!isPlain(base) || !isPlain(local))
    throw new SwarmError(
      'CONFIG',
      `mergeConfig takes two config objects, and its ${isPlain(base) ? 'second' : 'first'} argument is not one.`,
    )
  return mergeOwner(base, local, {
    lead: whenPlain(mergeOwner),
    members: whenLists(mergeMembers),
    passEnv: whenLists(union),
    plugins: whenLists((first, second) => union(first.flat(Infinity), second.flat(Infinity))),
  })
}

type Merge = (base: unknown, local: unknown) => unknown

// A value of the wrong type is passed on, for the config's check to name.
const whenLists =
  (merge: (base: unknown[], local: unknown[]) => unknown[]): Merge =>
  (base, local) =>
    Array.isArray(base) ? (Array.isArray(local) ? merge(base, local) : local) : base
const whenPlain =
  (merge: (base: Fields, local: Fields) => Fields): Merge =>
  (base, local) =>
    isPlain(base) && isPlain(local) ? merge(base, local) : local

const union = (base: unknown[], local: unknown[]): unknown[] => [...base, ...local.filter((one) => !base.includes(one))]
const whole: Merge = (_base, local) => local
const deep: Merge = whenPlain(mergeFields)

function mergeFields(base: Fields, local: Fields, special: Record<string, Merge> = {}): Fields {
  const merged = new Map(Object.entries(base))
  for (const [key, value] of Object.entries(local)) {
    if (value === undefined || value === null) continue
    const merge = (Object.hasOwn(special, key) && special[key]) || deep
    merged.set(key, (merged.get(key) ?? undefined) === undefined ? value : merge(merged.get(key), value))
  }
  return Object.fromEntries(merged)
}

/** For what has a model: the team, or a member. */
function mergeOwner(base: Fields, local: Fields, special: Record<string, Merge> = {}): Fields {
  const runner = local.model ?? local.agent
  const former = base.model ?? base.agent
  // The price of another model would make a cap on cost count wrongly.
  const outdated = runner && former && runner !== former ? ['model', 'agent', 'price', 'contextWindow'] : []
  const kept = Object.fromEntries(Object.entries(base).filter(([key]) => !outdated.includes(key)))
  return mergeFields(kept, local, { model: whole, agent: whole, ...special })
}

function mergeMembers(base: unknown[], local: unknown[]): unknown[] {
  const keyOf = (member: unknown): unknown =>
    isPlain(member) && typeof member.name === 'string' ? nameKey(member.name) : Symbol()
  const places = new Map(base.map((member, index) => [keyOf(member), index]))
  const members = [...base]
  for (const member of local) {
    const index = places.get(keyOf(member))
    // A name that `local` has twice stays an error.
    places.delete(keyOf(member))
    if (index === undefined) members.push(member)
    else members[index] = whenPlain(mergeOwner)(base[index], member)
  }
  return members
}
