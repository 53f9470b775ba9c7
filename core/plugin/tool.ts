import * as z from 'zod'
import { SwarmError } from '../errors.js'
import { configError, problemsOf } from '../options.js'
import { access as accessSchema, type Access, type Inspection } from '../shapes/request.js'
import type { Exec } from '../shapes/exec.js'
import type { ToolResult } from '../shapes/entry.js'
import type { MemberSpec } from '../shapes/spec.js'
import type { ToolInfo } from '../shapes/tool-info.js'

/** What a tool's `run` is given beside its input. */
export interface ToolContext {
  /** The same object for all of a member's calls, until it restarts. */
  member: MemberSpec
  callId: string
  /** What `paths` gave, resolved. These are the paths that were approved, so use them. */
  paths: string[]
  /** The call as it was inspected, if it then waited for an approval. What its `facts` say may no longer hold. */
  asked?: Inspection
  /** Aborts when the member is interrupted, or the grace period of its stop is over. */
  signal: AbortSignal
  /** Runs a program where the member runs. */
  exec: Exec
  /**
   * Those of `paths` that the member may see, for a tool that finds files by itself. Each is put to the policy as a
   * dry run of `Read`. One that would be denied is left out. So is one that a rule or plugin would ask about, unless a
   * person approved this call for it. Pass many at once: each use is one round trip to the host.
   */
  readable(paths: string[]): Promise<string[]>
}

/** Something that members can call. */
export interface Tool<Input = Record<string, unknown>> {
  name: string
  /** For the model. */
  description: string
  /** A zod 4 object schema. One from zod 3 needs a `jsonSchema` beside it. */
  input: z.ZodType<Input>
  /** What the model is shown, if that should not be derived from `input`. */
  jsonSchema?: Record<string, unknown>
  /** Other spellings of arguments, such as `{ path: 'file_path' }`. They are understood, and not shown to the model. */
  aliases?: Record<string, string>
  /** Other names by which it can be called, each with the arguments that it implies. They are not shown to the model. */
  answersTo?: Record<string, Record<string, unknown>>
  /** Other products' tools whose job this one does. A member that calls one of them is pointed here. */
  standsInFor?: string[]
  /** How modes treat it. With `none`, it runs unless a rule or an `everyTool` tap objects. Default: `other`. */
  access?: Access
  /** `host` (the default) can use the whole `swarm`. `runtime` runs beside the member, where its files are. */
  side?: 'host' | 'runtime'
  /** Whether neighbouring calls of one reply may run together. Default: only if `access` is `read`. */
  parallel?: boolean
  /** The call only waits, so one that a host's end cut off is made again on resume. */
  repeatable?: boolean
  /** Which members have it. Default: all. */
  for?(member: MemberSpec): boolean
  /** The files that a call touches, relative to the member's `cwd` or absolute. */
  paths?(input: Input): string[]
  /** The call in a line, for people. */
  describe?(input: Input): string
  /** `input` is its own copy. Whatever it throws becomes an error result. */
  run(input: Input, context: ToolContext): string | ToolResult | Promise<string | ToolResult>
}

const settings = z.object({ access: accessSchema.optional(), side: z.enum(['host', 'runtime']).optional() })

/** Throws, with the fix, for a tool that would otherwise fail in the middle of a run. */
export function checkTool(tool: Tool): void {
  // The names that every provider takes.
  if (!/^[a-zA-Z_][\w-]{0,63}$/.test(tool.name))
    throw new SwarmError('CONFIG', `"${tool.name}" is not a tool name. Use up to 64 ASCII letters, digits, "_" or "-".`)
  if (typeof tool.input?.safeParse !== 'function')
    throw new SwarmError('CONFIG', `The tool ${tool.name} needs a zod object schema as its \`input\`.`)
  if (!('_zod' in tool.input) && !tool.jsonSchema)
    throw new SwarmError(
      'CONFIG',
      `The input of the tool ${tool.name} is not a zod 4 schema, so it can't be described to a model. ` +
        `With zod 3.25 or later, write \`import * as z from 'zod/v4'\`. Or run \`npm install zod@4\`, or give the tool a \`jsonSchema\`.`,
    )
  const { error } = settings.safeParse(tool)
  if (error) throw configError(`The tool ${tool.name} is wrong`, problemsOf(error))
}

/** An older zod keeps descriptions in a registry of its own, so each schema is asked for its own. */
const metadata = Object.assign(z.registry<z.GlobalMeta>(), {
  get: (schema: z.core.$ZodType) => (schema as Partial<z.ZodType>).meta?.() ?? z.globalRegistry.get(schema),
})

const infos = new WeakMap<Tool, ToolInfo>()

export function infoOf(tool: Tool): ToolInfo {
  const known = infos.get(tool)
  if (known) return known
  const { $schema: _, ...inputSchema } = tool.jsonSchema ?? z.toJSONSchema(tool.input, { io: 'input', metadata })
  const { name, description, access = 'other', side = 'host', parallel = access === 'read' } = tool
  const info = { name, description, inputSchema, access, side, parallel }
  infos.set(tool, info)
  return info
}

/** A tool's arguments in a line, for a model that got them wrong. */
export function argumentsOf(tool: Tool): string {
  const { properties = {}, required = [] } = infoOf(tool).inputSchema as { properties?: object; required?: string[] }
  const names = Object.keys(properties).map((name) => (required.includes(name) ? name : `${name} (optional)`))
  return names.join(', ') || 'no arguments'
}

export const toolsFor = (tools: ReadonlyMap<string, Tool>, member: MemberSpec): Tool[] =>
  [...tools.values()].filter(
    (tool) =>
      (tool.for?.(member) ?? true) && (tool.access === 'none' || !member.tools || member.tools.includes(tool.name)),
  )
