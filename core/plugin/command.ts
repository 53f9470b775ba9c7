import type { SwarmEvent } from '../shapes/events.js'
import type { FindTeamOptions, StoredTeam, Team } from './team.js'

/** A flag. The key `dryRun` is `--dry-run`. */
export interface VerbOption {
  type: 'string' | 'number' | 'boolean'
  /** Its line in `--help`. */
  description?: string
  /** One letter, as in `-f`. */
  alias?: string
  /** The only values that a string may have. */
  choices?: readonly string[]
  default?: string | number | boolean
  /** Left out of `--help`. */
  hidden?: boolean
}

/** A word after the verb. It stays text, even if it looks like a number. */
export interface VerbPositional {
  /** Its line in `--help`. */
  description?: string
  required?: boolean
  /** For the last one: it takes all remaining words, with those after `--`. */
  variadic?: boolean
}

/** The value of a flag that was given. */
export type VerbValue<Option> = Option extends { choices: readonly (infer Choice)[] }
  ? Choice
  : Option extends { type: 'boolean' }
    ? boolean
    : Option extends { type: 'number' }
      ? number
      : string

/** What `run` gets: each option and positional, by its key. */
export type VerbArgs<Options, Positionals> = {
  [Key in keyof Options]: VerbValue<Options[Key]> | (Options[Key] extends { default: unknown } ? never : undefined)
} & {
  [Key in keyof Positionals]: Positionals[Key] extends { variadic: true }
    ? string[]
    : Positionals[Key] extends { required: true }
      ? string
      : string | undefined
}

/** A verb of the `swarm` command, with parsed arguments and `--help`. */
export interface Verb<Options = Record<string, VerbOption>, Positionals = Record<string, VerbPositional>> {
  /** One word, or two for a sub-verb: `memory show`. */
  name: string
  description: string
  /** `{}` for none. */
  options: Options
  /** In the order that they are typed. */
  positionals?: Positionals
  /** Returns the exit code. Left out, the verb only describes its sub-verbs. The team is not running in this process. */
  run?(args: VerbArgs<Options, Positionals>, context: VerbContext): number | void | Promise<number | void>
}

/** A line to the running host. */
export interface HostConnection {
  /** Rejects with the host's error, or with the code `DISCONNECTED`, or `FROZEN` if the host has stopped answering. */
  request<Reply = unknown>(method: string, params?: unknown): Promise<Reply>
  /** Resolves once events flow. The host disconnects a watcher that falls 8 MiB behind. */
  watch(onEvent: (event: SwarmEvent) => void): Promise<void>
  /** Resolves when the connection is gone. */
  closed: Promise<void>
  close(): void
}

/** How a verb loads the config. */
export interface LoadTeamOptions {
  /** Default: the nearest swarm.config.ts. */
  file?: string
  /** Team keys that replace the config's. */
  overrides?: Record<string, unknown>
  /** Keeps state apart from the project's teams, under this folder of the state folder. */
  stateFolder?: string
  /** From now on only `print` reaches stdout. Whatever else is written there, as by a plugin, goes to stderr. */
  reserveStdout?: boolean
}

/** What a verb can reach. */
export interface VerbContext {
  /** The stored state of the project's team, running or not. Throws if no team has run here. */
  team(): StoredTeam
  /** Like `team`, but gives `undefined` if there is none. */
  findTeam(options?: Pick<FindTeamOptions, 'orDeleted'>): StoredTeam | undefined
  /** Connects to the running host, as the user. Throws if it is not running, or if a member runs the verb. */
  host(): Promise<HostConnection>
  /** Throws if a member's shell command runs the verb. `what` replaces the verb's name in the error. */
  requireUser(what?: string): void
  /** Executes the config, and waits for every plugin's `apply`. The team is not started. */
  loadTeam(options?: LoadTeamOptions): Promise<Team>
  /** Writes a line to stdout as it is. Pass a member's text through `printable` first. */
  print(line: string): void
  /** Prints no faster than the reader reads. Says whether the reader is still there. */
  printAll(lines: Iterable<string>): Promise<boolean>
  /** The version of swarmup that runs the verb. */
  version: string
}

/** A verb that parses its own words. */
export interface PluginCommand {
  name: string
  description: string
  /** Gets the words after the verb, and returns the exit code. The team is not running in this process. */
  run(args: string[]): number | void | Promise<number | void>
}

/** The verbs that plugins add to the `swarm` command. */
export interface Commands {
  add<const Options extends Record<string, VerbOption>, const Positionals extends Record<string, VerbPositional> = {}>(
    verb: Verb<Options, Positionals>,
  ): void
  add(command: PluginCommand): void
  /** Those added so far that parse their own words. */
  list(): PluginCommand[]
  /** Those of both forms, once every plugin's `apply` has ended. So don't await it in `apply`. */
  all(): Promise<(Verb | PluginCommand)[]>
}

/** Whether a command leaves its words to be parsed for it. */
export const isVerb = (command: Verb | PluginCommand): command is Verb =>
  'options' in command || 'positionals' in command
