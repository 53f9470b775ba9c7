import type { Arguments } from 'yargs'
import type { HostConnection, Verb, VerbContext } from '../core/index.js'
import { findTeam } from '../system/find-team.js'
import manifest from '../package.json' with { type: 'json' }
import { print, printAll, UsageError } from './exit.js'
import { hostFor, refuseMembers, requireTeam } from './host.js'
import { flagOf } from './parse.js'

/** Runs a verb, and sets the exit code. */
export async function callVerb(verb: Verb, parsed: Arguments): Promise<void> {
  process.exitCode = (await verb.run?.(argsOf(verb, parsed) as never, contextFor(verb.name))) ?? 0
}

/** Only what the verb declares, so that nothing of the parser's reaches a plugin. */
function argsOf({ name, options = {}, positionals = {} }: Verb, parsed: Arguments): Record<string, unknown> {
  const args: Record<string, unknown> = {}
  for (const [key, { type }] of Object.entries(options)) {
    const value = parsed[key]
    if (type === 'number' && Number.isNaN(value)) throw new UsageError(`--${flagOf(key)} takes a number.`)
    // Of a flag that is given twice, the last counts.
    args[key] = Array.isArray(value) ? value.at(-1) : value
  }
  // `_` holds the verb's own words, then those after `--`.
  const afterDashes = parsed._.slice(name.split(' ').length).map(String)
  for (const [key, { variadic, required }] of Object.entries(positionals)) {
    const words = variadic ? [...((parsed[key] as string[] | undefined) ?? []), ...afterDashes] : undefined
    if (required && words?.length === 0) throw new UsageError(`\`swarm ${name}\` needs <${key}>.`)
    args[key] = words ?? parsed[key]
  }
  return args
}

const contextFor = (verb: string): VerbContext => ({
  team: requireTeam,
  findTeam,
  host: () => hostFor(verb) as Promise<HostConnection>,
  requireUser: (what = verb) => refuseMembers(what),
  loadTeam: async (options) => (await import('./load-team.js')).loadForVerb(options),
  print: (line) => void print(line),
  printAll,
  version: manifest.version,
})
