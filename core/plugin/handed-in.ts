import * as z from 'zod'
import { messageOf, SwarmError } from '../errors.js'
import { problemsOf } from '../options.js'
import { message } from '../shapes/message.js'
import { inspection, question } from '../shapes/request.js'
import type { Store } from '../store/log.js'

// What a plugin may hand to the host. The host parses its files when it resumes, so one wrong value
// that got stored would leave a team that can't be opened.

export const outgoing = message
  .pick({ to: true, text: true, from: true, type: true, delivery: true })
  .partial({ from: true, type: true, delivery: true })
  .extend({
    data: message.shape.data
      .nullable()
      .transform((data) => data ?? undefined)
      .optional(),
  })

export const pluginRequest = inspection.extend({
  ...question.shape,
  access: inspection.shape.access.default('none'),
  paths: inspection.shape.paths.default([]),
  commands: inspection.shape.commands.default([]),
  // It names a file.
  id: z
    .string()
    .regex(/^[\w-]{1,200}$/, 'Use up to 200 ASCII letters, digits, "_" or "-".')
    .optional(),
  toLead: z.string().optional(),
})

export const pluginEvent = z.discriminatedUnion(
  'type',
  [
    z.looseObject({
      type: z.literal('notice'),
      level: z.enum(['info', 'warning']),
      text: z.string(),
      member: z.string().optional(),
    }),
    z.looseObject({ type: z.literal('plugin'), plugin: z.string(), data: z.unknown().optional() }),
  ],
  {
    error:
      'A plugin can emit "notice" and "plugin" events. Put an event of your own in the `data` of a "plugin" event.',
  },
)

/** Parses what a plugin gave to `method`, or throws with each problem. */
export function parseGiven<Schema extends z.ZodType>(method: string, schema: Schema, value: unknown): z.output<Schema> {
  const result = schema.safeParse(value)
  if (result.success) return result.data
  throw new SwarmError('BAD_INPUT', `Wrong arguments for ${method}. ${problemsOf(result.error).join('; ')}`)
}

/** Parses a value in the form that it will be read back in. The result is a copy, so the plugin's own stays free to change. */
export function parseStored<Schema extends z.ZodType>(
  method: string,
  schema: Schema,
  value: unknown,
): z.output<Schema> {
  let json: string
  try {
    json = JSON.stringify(value ?? null)
  } catch (cause) {
    throw new SwarmError('BAD_INPUT', `The arguments for ${method} must be JSON. ${messageOf(cause)}`, { cause })
  }
  return parseGiven(method, schema, JSON.parse(json))
}

/** Refuses an entry that could not be read back, since the next read would stop the team. */
export function checkedStore<T>(name: string, schema: z.ZodType<T>, store: Store<T>): Store<T> {
  const check = (entry: T): unknown => parseStored(`swarm.store("${name}")`, schema, entry)
  return {
    read: () => store.read(),
    append(entry) {
      check(entry)
      store.append(entry)
    },
    replace(entries) {
      entries.forEach(check)
      store.replace(entries)
    },
  }
}
