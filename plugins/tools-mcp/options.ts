import * as z from 'zod'
import { options } from '../../core/index.js'

// Node's timers fire at once beyond this.
const ms = z
  .int()
  .positive()
  .max(2 ** 31 - 1)
const texts = z.record(z.string(), z.string().optional()).optional()

const server = options({
  /** The program of a stdio server. It runs in the project's root. */
  command: z.string().min(1).optional(),
  args: z.array(z.string()).optional(),
  /** Added to the host's environment, which is given without its keys. */
  env: texts,
  /** The address of a Streamable HTTP server. */
  url: z
    .url({ protocol: /^https?$/ })
    .refine((url) => !/^[^/]*\/\/[^/]*@/.test(url), 'Give credentials in `headers`, not in the URL.')
    .optional(),
  headers: texts,
  /** How long it may take to start and list its tools. */
  startTimeoutMs: ms.default(60_000),
  /** How long a call may go without a result or a report of progress. */
  timeoutMs: ms.default(600_000),
}).refine(
  ({ command, args, env, url, headers }) => (url ? !command && !args && !env : command && !headers),
  'Give either { command, args, env } or { url, headers }.',
)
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

/** The values of `env` and `headers` that their names mark as keys. */
export const keysOf = ({ env, headers }: ServerOptions): string[] =>
  Object.entries(definedOf({ ...env, ...headers }))
    .filter(([name]) => /(authorization|key|token|secret|password)$/i.test(name))
    .map(([, value]) => value.replace(/^(Bearer|Basic) /i, '').trim())
    .filter((value) => value.length >= SHORTEST_KEY)
