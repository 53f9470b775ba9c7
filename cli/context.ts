import { type HostConnection, type VerbContext } from '../core/index.js'
import { findTeam } from '../system/find-team.js'
import manifest from '../package.json' with { type: 'json' }
import { print, printAll } from './exit.js'
import { hostFor, refuseMembers, requireTeam } from './host.js'

/** What the verb of this name is given. */
export const contextFor = (verb: string): VerbContext => ({
  team: requireTeam,
  findTeam: () => findTeam(),
  host: () => hostFor(verb) as Promise<HostConnection>,
  requireUser: (what = verb) => refuseMembers(what),
  loadTeam: async (options) => (await import('./load-team.js')).loadForVerb(options),
  print: (line) => void print(line),
  printAll,
  version: manifest.version,
})
