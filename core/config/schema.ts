import * as z from 'zod'
import { MAX_MEMBERS } from '../limits.js'
import type { Plugin } from '../plugin/swarm.js'
import type { AgentDefinition } from '../plugin/agent.js'
import type { AgentFunction } from '../runtime/function-agent.js'
import { memberName, nameKey, slug } from '../shapes/names.js'
import { options } from './options.js'

/** From the strictest to the loosest. */
export const MODES = ['plan', 'readOnly', 'default', 'acceptEdits', 'bypassPermissions'] as const
export const mode = z.enum(MODES)
export type Mode = z.infer<typeof mode>

export const COLORS = ['cyan', 'green', 'yellow', 'magenta', 'blue', 'red', 'orange', 'purple', 'pink'] as const

/** What `swarm init` writes, and errors give as an example. A config with no model never falls back on it. */
export const DEFAULT_MODEL = 'anthropic/claude-sonnet-5-5'

/** An AI SDK language model, as a provider package makes it. It follows specification v3 or v4. */
export interface ModelObject {
  readonly provider: string
  readonly modelId: string
  doStream(options: never): unknown
}

/** Lists may nest, and falsy entries are skipped, so that a plugin can be conditional. */
export type PluginOption = Plugin | false | null | undefined | PluginOption[]

const hasMethod = (value: unknown, method: string): boolean =>
  typeof value === 'object' && value !== null && typeof Reflect.get(value, method) === 'function'
const hasName = (value: unknown): boolean => typeof Reflect.get(Object(value), 'name') === 'string'

const model = z.custom<string | ModelObject>(
  (value) => (typeof value === 'string' ? /^[^/\s]+\/\S+$/.test(value) : hasMethod(value, 'doStream')),
  `Expected "provider/id", such as "${DEFAULT_MODEL}", or an AI SDK model object.`,
)
const agent = z.custom<AgentFunction | AgentDefinition>(
  (value) => typeof value === 'function' || (hasMethod(value, 'create') && hasName(value)),
  'Expected an async function, or an agent from a plugin.',
)
const plugins = z.custom<PluginOption[]>(Array.isArray, 'Expected a list of plugins.').superRefine(function check(
  list,
  context,
  ...rest: PropertyKey[]
) {
  for (const [index, entry] of list.entries()) {
    const path = [...rest, index]
    if (Array.isArray(entry)) check(entry, context, ...path)
    else if (typeof entry === 'function')
      context.addIssue({ code: 'custom', path, message: 'This is a function. Call it to get the plugin.' })
    else if (entry && !(hasMethod(entry, 'apply') && hasName(entry)))
      context.addIssue({ code: 'custom', path, message: 'Expected a plugin: { name, apply(swarm) }.' })
  }
})
const dollars = z.number().nonnegative()
const count = z.int().positive()
const rates = { input: dollars, cachedInput: dollars.optional(), cacheWrite: dollars.optional(), output: dollars }

/** The settings of a model. They go with it: a member that names another model inherits none. */
export const modelSettings = {
  /** Passed to the provider, under its name: `{ anthropic: { thinking: … } }`. */
  providerOptions: z.record(z.string(), z.record(z.string(), z.json())).optional(),
  maxOutputTokens: count.optional(),
  /** The model's context window, in tokens. */
  contextWindow: count.optional(),
  /** Dollars a million tokens. A tier's rates hold for the whole of a call whose input is `above` that many tokens. */
  price: options({
    ...rates,
    tiers: z.array(options({ above: z.int().nonnegative(), ...rates })).optional(),
  }).optional(),
}

/** The keys that mean the same in a config and in a member's spec. */
export const sharedKeys = {
  /** Standing instructions. */
  role: z.string().optional(),
  /** The first job. Without one the member starts idle. */
  prompt: z.string().optional(),
  /** Narrows the tools that need permission to these. The team's own tools stay. */
  tools: z.array(z.string()).optional(),
  ...modelSettings,
}

const leadKeys = {
  ...sharedKeys,
  /** `provider/id`, or an AI SDK model object. */
  model: model.optional(),
  /** In place of a model: your own async function, or a third-party agent. */
  agent: agent.optional(),
  /** What the member may do without asking. */
  mode: mode.optional(),
  /** The member starts in `plan` mode, and changes nothing until its plan is approved. */
  planModeRequired: z.boolean().optional(),
  /** Where it works, relative to the config's folder. */
  cwd: z.string().optional(),
  /** Gives the member its own git worktree. */
  worktree: z.boolean().optional(),
  color: z
    .union(
      [z.enum(COLORS), z.templateLiteral(['#', z.string().regex(/^[\da-fA-F]{6}$/)])],
      `Expected one of ${COLORS.join(', ')}, or "#rrggbb".`,
    )
    .optional(),
}

const oneBrain = (member: { model?: unknown; agent?: unknown }): boolean => !(member.model && member.agent)
const twoBrains = { path: ['agent'], error: 'A member has a `model` or an `agent`, not both.' }

export const memberConfig = options({
  name: memberName,
  /** Where the member runs: `in-process`, `tmux`, `iterm2`, `auto`, or a plugin's backend. */
  backend: z.string().optional(),
  ...leadKeys,
}).refine(oneBrain, twoBrains)

const members = z
  .array(z.unknown())
  .max(MAX_MEMBERS - 1, {
    error: () => `A team has at most ${MAX_MEMBERS.toLocaleString('en')} members, the lead included.`,
  })
  .pipe(
    z.array(memberConfig).check(
      z.superRefine(
        (list: MemberConfig[], context) => {
          const seen = new Map<string, number>()
          for (const [index, member] of list.entries()) {
            const name: unknown = Object(member).name
            if (typeof name !== 'string') continue
            const first = seen.get(nameKey(name))
            if (first === undefined) seen.set(nameKey(name), index)
            else
              context.addIssue({
                code: 'custom',
                path: [index, 'name'],
                message: `"${name}" is taken by members[${first}]. Names match without regard to case.`,
              })
          }
        },
        { when: ({ value }) => Array.isArray(value) },
      ),
    ),
  )

// The longest delay that a timer takes.
const MAX_TIMER_MS = 2 ** 31 - 1

export const teamConfig = options({
  /** Names the team's folders and branches. Default: the project folder's name. */
  name: z
    .string()
    .refine((name) => slug(name) !== '', 'A team name needs a letter or a digit.')
    .optional(),
  description: z.string().optional(),
  /** The default model: `provider/id`, or an AI SDK model object. */
  model: model.optional(),
  ...modelSettings,
  /** The default backend for teammates. */
  backend: z.string().default('in-process'),
  /** The default mode. */
  mode: mode.default('default'),
  /** Gives every member its own git worktree. */
  worktree: z.boolean().default(false),
  lead: options(leadKeys).refine(oneBrain, twoBrains).default({}),
  members: members.default([]),
  /** Who decides on a plan that no plugin decides on. */
  planReviewer: z.enum(['lead', 'user']).default('lead'),
  /** Milliseconds until an unanswered request is rejected. Default: never. */
  approvalTimeout: count.max(MAX_TIMER_MS).optional(),
  /** Model calls in flight across the team. */
  maxConcurrentCalls: count.default(64),
  /** The variables of the `.env` beside the config that members' commands get too. */
  passEnv: z
    .array(z.string().regex(/^[\w.-]+$/, 'Expected the whole name of a variable, such as "NPM_TOKEN".'))
    .default([]),
  /** Listing a standard plugin replaces its default instance. */
  plugins: plugins.default([]),
  /** `false` leaves only the plugins listed. */
  standardPlugins: z.boolean().default(true),
})

export type MemberConfig = z.input<typeof memberConfig>
export type TeamConfig = Omit<z.input<typeof teamConfig>, 'members'> & { members?: MemberConfig[] }

/** Gives a config its types. */
export const defineConfig = (config: TeamConfig): TeamConfig => config
