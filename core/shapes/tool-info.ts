import * as z from 'zod'
import { access, type Access } from './request.js'
import type { Same } from './same.js'

/** A tool as an agent sees it: a `Tool` with its defaults filled in, and no code. */
export interface ToolInfo {
  name: string
  description: string
  /** A JSON Schema. */
  inputSchema: Record<string, unknown>
  access: Access
  side: 'host' | 'runtime'
  parallel: boolean
}

export const toolInfo = z.object({
  name: z.string(),
  description: z.string(),
  inputSchema: z.record(z.string(), z.unknown()),
  access,
  side: z.enum(['host', 'runtime']),
  parallel: z.boolean(),
})
true satisfies Same<z.output<typeof toolInfo>, ToolInfo>
