import { lstatSync, realpathSync } from 'node:fs'
import { resolve } from 'node:path'
import { messageOf, SwarmError } from '../errors.js'
import type { Env } from '../system.js'
import { runScriptSync } from './script.js'

const MACHINE_POLICY = '/etc/swarm/policy.ts'

export interface LoadedPolicy {
  /** Not yet checked. */
  policy: unknown
  /** Absent for one that was passed as an object. */
  path?: string
  /** The policy's file, and those that it imports. */
  files: string[]
}

/** A module is executed once in a process, so only the first load sees it imported. */
const importedBy = new Map<string, string[]>()

/** Executes the machine's policy, if it has one, and the one that `SWARM_POLICY` names. */
export function loadPolicies(env: Env, modules: Record<string, unknown>): LoadedPolicy[] {
  // A link to nowhere, or a folder that can't be read, is a policy that does not load, and not the lack of one.
  const hasOwn = explained(MACHINE_POLICY, () => lstatSync(MACHINE_POLICY, { throwIfNoEntry: false }))
  const named = [hasOwn && MACHINE_POLICY, env.SWARM_POLICY].flatMap((path) => (path ? resolve(path) : []))
  return [...new Set(named.map((path) => explained(path, () => realpathSync(path))))].map((path) => {
    const imported = importedBy.get(path) ?? []
    const policy = explained(path, () => runScriptSync(path, modules, imported))
    const files = [...new Set([path, ...imported])]
    importedBy.set(path, files.slice(1))
    return { policy, path, files }
  })
}

function explained<T>(path: string, load: () => T): T {
  try {
    return load()
  } catch (cause) {
    const why = messageOf(cause).replace(/\nRequire stack:.*/s, '')
    throw new SwarmError('POLICY', `The policy ${path} could not be loaded. ${why}`, { cause })
  }
}
