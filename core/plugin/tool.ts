import * as z from 'zod'
import type { Access, Inspection } from '../shapes/request.js'
import type { Exec } from '../shapes/exec.js'
import type { ToolResult } from '../shapes/entry.js'
import type { MemberSpec } from '../shapes/spec.js'
import type { ToolInfo } from '../shapes/tool-info.js'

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

export interface Tool<Input = Record<string, unknown>> {
  name: string
  /** For the model. */
  description: string
  /** A zod object schema. */
  input: z.ZodType<Input>
  /** What the model is shown, if that should not be derived from `input`. */
  jsonSchema?: Record<string, unknown>
  /** How modes treat it. With `none`, nobody is asked. Default: `other`. */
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
  /** Whatever it throws becomes an error result. */
  run(input: Input, context: ToolContext): string | ToolResult | Promise<string | ToolResult>
}

const infos = new WeakMap<Tool, ToolInfo>()

export function infoOf(tool: Tool): ToolInfo {
  const known = infos.get(tool)
  if (known) return known
  const { $schema: _, ...inputSchema } = tool.jsonSchema ?? z.toJSONSchema(tool.input, { io: 'input' })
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

export const toolsFor = (tools: Map<string, Tool>, member: MemberSpec): Tool[] =>
  [...tools.values()].filter(
    (tool) =>
      (tool.for?.(member) ?? true) && (tool.access === 'none' || !member.tools || member.tools.includes(tool.name)),
  )
