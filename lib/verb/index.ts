// Imports only types, since `swarm --help` loads every list of verbs.
import type { Verb, VerbArgs, VerbContext, VerbOption, VerbPositional } from '../../core/index.js'

type Run<Args> = (args: Args, context: VerbContext) => number | void | Promise<number | void>

/** Checks `run` against the verb's own options, and gives a type that fits in a list. */
export const defineVerb = <
  const Options extends Record<string, VerbOption>,
  const Positionals extends Record<string, VerbPositional> = {},
>(
  verb: Verb<Options, Positionals> & { run?: NoInfer<Run<VerbArgs<Options, Positionals>>> },
): Verb => verb as unknown as Verb

/** A `run` whose code loads only when the verb is used. */
export const lazy =
  <Args>(load: () => Promise<Run<Args>>): Run<Args> =>
  async (args, context) =>
    (await load())(args, context)

export const json = { type: 'boolean', description: 'Print JSON' } as const
export const config = { type: 'string', description: 'The config file. Default: the nearest swarm.config.ts' } as const
export const text = (description: string): { type: 'string'; description: string } => ({ type: 'string', description })
export const flag = (description: string): { type: 'boolean'; description: string } => ({
  type: 'boolean',
  description,
})
