import * as z from 'zod'
import type { Swarm } from '../../core/index.js'

/** Names of members, on disk. They outlast `--fresh`, as the worktrees that they tell of do. */
export interface MemberSet {
  list(): string[]
  has(name: string): boolean
  add(name: string): void
  delete(name: string): void
}

export function memberSet(swarm: Swarm, file: string): MemberSet {
  const store = swarm.store(file, z.string(), swarm.paths.team)
  let loaded: Set<string> | undefined
  const names = (): Set<string> => (loaded ??= new Set(store.read()))
  return {
    list: () => [...names()],
    has: (name) => names().has(name),
    add(name) {
      if (!names().has(name)) store.append(name)
      names().add(name)
    },
    delete(name) {
      if (names().delete(name)) store.replace([...names()])
    },
  }
}
