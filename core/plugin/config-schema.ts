import * as z from 'zod'
import { MAX_MEMBERS } from '../limits.js'
import { options } from '../options.js'
import { mode } from '../shapes/mode.js'
import { memberName, nameKey, slug } from '../shapes/names.js'
import type { Same } from '../shapes/same.js'
import { modelSettings, sharedKeys } from '../shapes/settings.js'
import type { AgentFunction } from './agent-function.js'
import type { AgentDefinition } from './agent.js'
import {
  COLORS,
  DEFAULT_MODEL,
  type MemberConfig,
  type ModelObject,
  type PluginOption,
  type TeamConfig,
} from './config.js'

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
export const plugins = z
  .custom<PluginOption[]>(Array.isArray, 'Expected a list of plugins.')
  .superRefine(function check(list, context, ...rest: PropertyKey[]) {
    for (const [index, entry] of list.entries()) {
      const path = [...rest, index]
      if (Array.isArray(entry)) check(entry, context, ...path)
      else if (typeof entry === 'function')
        context.addIssue({ code: 'custom', path, message: 'This is a function. Call it to get the plugin.' })
      else if (entry && !(hasMethod(entry, 'apply') && hasName(entry)))
        context.addIssue({ code: 'custom', path, message: 'Expected a plugin: { name, apply(swarm) }.' })
    }
  })
const count = z.int().positive()

const leadKeys = {
  ...sharedKeys,
  roleFile: z.string().min(1).optional(),
  model: model.optional(),
  agent: agent.optional(),
  mode: mode.optional(),
  planModeRequired: z.boolean().optional(),
  cwd: z.string().optional(),
  worktree: z.boolean().optional(),
  color: z
    .union(
      [z.enum(COLORS), z.templateLiteral(['#', z.string().regex(/^[\da-fA-F]{6}$/)])],
      `Expected one of ${COLORS.join(', ')}, or "#rrggbb".`,
    )
    .optional(),
}

const hasModelOrAgent = (member: { model?: unknown; agent?: unknown }): boolean => !(member.model && member.agent)
const notBoth = { path: ['agent'], error: 'A member has a `model` or an `agent`, not both.' }

export const memberConfig = options({ name: memberName, backend: z.string().optional(), ...leadKeys }).refine(
  hasModelOrAgent,
  notBoth,
)
true satisfies Same<z.input<typeof memberConfig>, MemberConfig>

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
  name: z
    .string()
    .refine((name) => slug(name) !== '', 'A team name needs a letter or a digit.')
    .optional(),
  description: z.string().optional(),
  model: model.optional(),
  ...modelSettings,
  backend: z.string().default('in-process'),
  mode: mode.default('default'),
  worktree: z.boolean().default(false),
  lead: options(leadKeys).refine(hasModelOrAgent, notBoth).default({}),
  members: members.default([]),
  planReviewer: z.enum(['lead', 'user']).default('lead'),
  approvalTimeout: count.max(MAX_TIMER_MS).optional(),
  maxConcurrentCalls: count.default(64),
  passEnv: z
    .array(z.string().regex(/^[\w.-]+$/, 'Expected the whole name of a variable, such as "NPM_TOKEN".'))
    .default([]),
  plugins: plugins.default([]),
  standardPlugins: z.boolean().default(true),
})
// The input of `members` is `unknown[]`, since its length is checked first.
true satisfies Same<Omit<z.input<typeof teamConfig>, 'members'>, Omit<TeamConfig, 'members'>>
