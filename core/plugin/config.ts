import type { Mode } from '../shapes/mode.js'
import type { MemberSettings, ModelSettings } from '../shapes/settings.js'
import type { AgentFunction } from './agent-function.js'
import type { AgentDefinition } from './agent.js'
import type { Plugin } from './swarm.js'

export const COLORS = ['cyan', 'green', 'yellow', 'magenta', 'blue', 'red', 'orange', 'purple', 'pink'] as const

/** What `swarm init` writes, and errors give as an example. A config with no model never falls back on it. */
export const DEFAULT_MODEL = 'anthropic/claude-sonnet-5-5'

/** A colour's name, or `#rrggbb`. */
export type Color =
  'cyan' | 'green' | 'yellow' | 'magenta' | 'blue' | 'red' | 'orange' | 'purple' | 'pink' | `#${string}`

/** An AI SDK language model, as a provider package makes it. It follows specification v3 or v4. */
export interface ModelObject {
  readonly provider: string
  readonly modelId: string
  doStream(options: never): unknown
}

/** Lists may nest, and falsy entries are skipped, so that a plugin can be conditional. */
export type PluginOption = Plugin | false | null | undefined | PluginOption[]

/** The lead is always called `team-lead`, and runs in the host. */
export interface LeadConfig extends MemberSettings {
  /** A Markdown file, relative to the config's folder, whose text comes before `role`. Its `tools` narrow the member's. */
  roleFile?: string
  /** `provider/id`, or an AI SDK model object. Default: the team's. */
  model?: string | ModelObject
  /** In place of a model: your own async function, or a third-party agent. */
  agent?: AgentFunction | AgentDefinition
  /** What the member may do without asking. Default: the team's. */
  mode?: Mode
  /** The member starts in `plan` mode, and changes nothing until its plan is approved. Default: `false`. */
  planModeRequired?: boolean
  /** Where it works, relative to the config's folder. Default: that folder. */
  cwd?: string
  /** Gives the member its own git worktree. Default: the team's setting. */
  worktree?: boolean
  /** How it is shown. Default: the named colours, in turn. */
  color?: Color
}

/** A teammate. */
export interface MemberConfig extends LeadConfig {
  /** 1 to 64 letters, digits, `-` or `_`, unique without regard to case. Not `team-lead`, `user` or `all`. */
  name: string
  /** Where it runs: `in-process`, `tmux`, `iterm2`, `auto`, or a plugin's backend. Default: the team's. */
  backend?: string
}

/** What `swarm.config.ts` exports. */
export interface TeamConfig extends ModelSettings {
  /** Names the team's folders and branches. Default: the project folder's name. */
  name?: string
  /** Told to every member. */
  description?: string
  /** For members that name no model or agent: `provider/id`, or an AI SDK model object. There is no default. */
  model?: string | ModelObject
  /** Where teammates run, unless they say. Default: `'in-process'`. */
  backend?: string
  /** What members may do without asking, unless they say. Default: `'default'`. */
  mode?: Mode
  /** Gives every member its own git worktree. Default: `false`. */
  worktree?: boolean
  /** The member that gets the goal. Default: one with the team's model and mode. */
  lead?: LeadConfig
  /** The teammates that the team starts with. Default: none. */
  members?: MemberConfig[]
  /** Who decides on a plan that no plugin decides on. Default: `'lead'`. */
  planReviewer?: 'lead' | 'user'
  /** Milliseconds until an unanswered request is rejected. Default: never. */
  approvalTimeout?: number
  /** Model calls in flight across the team. Default: 64. */
  maxConcurrentCalls?: number
  /** The variables of the `.env` beside the config that members' commands get too. Default: none. */
  passEnv?: string[]
  /** Applied after the standard plugins. Listing a standard one replaces its default instance. Default: none. */
  plugins?: PluginOption[]
  /** `false` leaves only the plugins listed. Default: `true`. */
  standardPlugins?: boolean
}

/** A member's keys as plain JSON. */
export interface MemberInput extends Omit<MemberConfig, 'model' | 'agent'> {
  /** `provider/id`, or a name in `ResolvedConfig.models`. */
  model?: string
  /** The name of an agent. */
  agent?: string
}

/** A `TeamConfig` that has been checked, with its defaults filled in and its objects named. */
export interface ResolvedConfig extends ModelSettings {
  /** As the config gives it. `swarm.name` is the one in use. */
  name?: string
  description?: string
  /** `provider/id`, or a name in `models`. */
  model?: string
  backend: string
  mode: Mode
  worktree: boolean
  /** The lead, then the teammates. */
  members: MemberInput[]
  planReviewer: 'lead' | 'user'
  approvalTimeout?: number
  maxConcurrentCalls: number
  passEnv: string[]
  /** In the order that they are applied, the standard ones included. */
  plugins: Plugin[]
  /** The model objects in the config, by the name that specs use for them. */
  models: ReadonlyMap<string, ModelObject>
  /** The agents that the config gives to members. */
  agents: AgentDefinition[]
}

/** Gives a config its types. */
export const defineConfig = (config: TeamConfig): TeamConfig => config
