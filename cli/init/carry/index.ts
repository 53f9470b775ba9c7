import { lstatSync } from 'node:fs'
import { join } from 'node:path'
import { messageOf } from '../../../core/index.js'
import { codeOf } from '../../../core/internal.js'
import { offerRoles, ROLES, type Role } from './roles.js'
import { carryRules, noRules, SETTINGS, type Rules } from './rules.js'
import { offerServers, SERVERS, type Server } from './servers.js'

/** What a project has already set up for Claude Code. */
export interface Carried {
  rules: Rules
  /** The allow rules that cover very much. */
  wide: string[]
  servers: Server[]
  /** They are offered with the servers, since a rule for a server that is not there gets a warning. */
  serverRules: Rules
  roles: Role[]
  /** What was left out, each with its reason. */
  left: string[]
}

export interface Survey {
  dir: string
  model: string
  carried: Carried
  leave(what: string, reason: string): void
}

export const nothingCarried = (): Carried => ({
  rules: noRules(),
  wide: [],
  servers: [],
  serverRules: noRules(),
  roles: [],
  left: [],
})

/** No file can make this fail: one that is broken is named in `left`. */
export async function carry(dir: string, model: string): Promise<Carried> {
  const carried = nothingCarried()
  const leave: Survey['leave'] = (what, reason) => void carried.left.push(`${what}: ${reason}`)
  const readers = { [SERVERS]: offerServers, [SETTINGS]: carryRules, [ROLES]: offerRoles }
  for (const [path, read] of Object.entries(readers))
    try {
      if (lstatSync(join(dir, path), { throwIfNoEntry: false })) await read({ dir, model, carried, leave })
    } catch (error) {
      if (codeOf(error) !== 'ENOTDIR') leave(path, messageOf(error))
    }
  return carried
}
