import * as z from 'zod'
import { options } from '../../core/index.js'

// Node's timers fire at once beyond this.
const ms = z
  .int()
  .positive()
  .max(2 ** 31 - 1)
const texts = z.record(z.string(), z.string().optional()).optional()

export const address = z
  .url({ protocol: /^https?$/ })
  .refine((url) => !/^[^/]*\/\/[^/]*@/.test(url), 'Give credentials in `headers`, not in the URL.')
const isEmpty = (value: object = {}): boolean => Object.keys(value).length === 0

const server = options({
  /** As in a `.mcp.json`. Default: `stdio` with a `command`, and `http` with a `url`. */
  type: z.enum(['stdio', 'http', 'streamable-http', 'sse']).optional(),
  /** A note for people. */
  description: z.string().optional(),
  /** `true` leaves the server out. */
  disabled: z.boolean().optional(),
  /** The program of a stdio server. It runs in the project's root. */
  command: z.string().min(1).optional(),
  args: z.array(z.string()).optional(),
  /** Added to the host's environment, which is given without its keys. */
  env: texts,
  /** The address of an HTTP server. */
  url: z
    .string()
    .superRefine((url, context) => {
      // One with variables is checked when they are filled in.
      const issues = url.includes('${') ? [] : (address.safeParse(url).error?.issues ?? [])
      for (const { message } of issues) context.addIssue({ code: 'custom', message })
    })
    .optional(),
  headers: texts,
  /** How long it may take to start and list its tools. */
  startTimeoutMs: ms.default(60_000),
  /** How long a call may go without a result or a report of progress. */
  timeoutMs: ms.default(600_000),
})
  .refine(
    ({ command, args, env, url, headers }) =>
      url ? !command && isEmpty(args) && isEmpty(env) : command && isEmpty(headers),
    'Give either { command, args, env } or { url, headers }.',
  )
  .refine(({ type, url }) => !type || (type === 'stdio') === !url, {
    path: ['type'],
    error: 'The type "stdio" takes a `command`, and the others a `url`.',
  })
export type ServerOptions = z.output<typeof server>

export const schema = options({
  servers: z.record(z.string(), server).superRefine((servers, context) => {
    // With "__" in a name, or "_" at its end, a rule for one server could cover another's tools.
    for (const name of Object.keys(servers))
      if (!/^[a-z\d-]+(_[a-z\d-]+)*$/i.test(name) || name.length > 32)
        context.addIssue({
          code: 'custom',
          path: [name],
          message: 'Name a server with up to 32 ASCII letters, digits and "-", and single "_" between them.',
        })
  }),
})

export const definedOf = (values: Record<string, string | undefined> = {}): Record<string, string> =>
  Object.fromEntries(Object.entries(values).filter((entry): entry is [string, string] => entry[1] !== undefined))

// A shorter value is likely a setting, and holding it back would take unrelated variables from commands.
const SHORTEST_KEY = 12

/** The values of `env`, `headers` and the variables that their names mark as keys. */
export const keysOf = ({ env, headers }: ServerOptions, variables: Record<string, string>): string[] =>
  [env, headers, variables]
    .flatMap((values) => Object.entries(definedOf(values)))
    .filter(([name]) => /(authorization|key|token|secret|password)$/i.test(name))
    .map(([, value]) => value.replace(/^(Bearer|Basic) /i, '').trim())
    .filter((value) => value.length >= SHORTEST_KEY)
