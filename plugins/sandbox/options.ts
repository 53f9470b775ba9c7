import * as z from 'zod'
import { options, parseOptions, type Swarm } from '../../core/index.js'

/** What `sandbox()` takes. */
export interface SandboxOptions {
  /** Runs contained commands unasked in `acceptEdits`, and in `readOnly` with the workspace read-only. Deny and ask rules still bind. Default: false. */
  autoAllow?: boolean
  /** Hosts that commands reach unasked, such as `example.com`, `*.example.com` or `example.com:443`. */
  allowDomains?: string[]
  /** Files and folders that commands may read although the sandbox would hide them, such as `~/.npmrc`. Relative to the project. */
  allowRead?: string[]
  /** Files and folders outside the workspace that commands may change. Relative to the project. */
  allowWrite?: string[]
  /** Variables that commands get although they look secret, such as `NPM_TOKEN`. */
  allowEnv?: string[]
  /** Declared members whose commands run uncontained. */
  except?: string[]
}

/** The options, checked and with their defaults. Paths are as the user wrote them. */
export interface Settings extends Required<SandboxOptions> {
  /** Whether credentials and denied files are hidden. `autoAllow` turns it on, and no layer turns it off. */
  hides: boolean
}

const domain = z
  .string()
  .regex(/^(\*\.(?=[\w-]+\.))?[\w-]+(\.[\w-]+)*(:\d{1,5})?$/, {
    error: ({ input }) => `"${input}" is not a domain. Write "example.com", "*.example.com" or "example.com:443".`,
  })

const path = z
  .string()
  .regex(/^[^*?[\]\0]+$/, {
    error: ({ input }) => `"${input}" is not a path. Name a file or a folder, such as "~/.npmrc", without * ? [ or ].`,
  })

const variable = z
  .string()
  .regex(/^[A-Za-z_]\w*$/, {
    error: ({ input }) => `"${input}" is not the name of a variable. Write it whole, such as "NPM_TOKEN".`,
  })

export function parseSettings({ config, layer }: Swarm, given: SandboxOptions): Settings {
  // Only declared names: otherwise the lead could spawn a teammate under a free one, and it would run uncontained.
  const names = config.members.map(({ name }) => name)
  // A layer is written for many teams, so it may name members that this one lacks.
  const declared = layer
    ? z.array(z.string()).transform((all) => all.filter((name) => names.includes(name)))
    : z.array(z.enum(names))
  const schema = options({
    autoAllow: z.boolean().default(false),
    allowDomains: z.array(domain).default([]),
    allowRead: z.array(path).default([]),
    allowWrite: z.array(path).default([]),
    allowEnv: z.array(variable).default([]),
    except: declared.default([]),
  })
  const parsed = parseOptions('sandbox', schema, given)
  return { ...parsed, hides: parsed.autoAllow }
}

export const expandHome = ({ env }: Swarm['system'], typed: string): string =>
  typed.replace(/^~(?=\/|$)/, () => env.HOME ?? '~')
