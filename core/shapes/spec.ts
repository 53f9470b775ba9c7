import * as z from 'zod'
import { mode, type Mode } from './mode.js'
import { sharedKeys, type Json, type MemberSettings } from './settings.js'
import type { Same } from './same.js'

/** The folders that a member may read, and write, as its workspace. */
export interface Roots {
  read: string[]
  write: string[]
}

/** Everything about a member, as plain JSON. It is the same on every backend. */
export interface MemberSpec extends MemberSettings {
  name: string
  /** `NAME@TEAM`. */
  agentId: string
  isLead: boolean
  /** What takes its turns: `model`, or the name of an agent. */
  agent: string
  /** `provider/id`, or a name in `swarm.config.models`. */
  model?: string
  backend: string
  /** The other machine that it runs on. Its paths are then that machine's. */
  node?: string
  /** The configured mode. The mode of the moment is in `swarm.members.get`, and in each request. */
  mode: Mode
  planModeRequired: boolean
  /** Where it works. Absolute. */
  cwd: string
  roots: Roots
  /** Whether it is to have a checkout of its own. */
  worktree: boolean
  /** Where that checkout is, once a plugin has made it. */
  worktreePath?: string
  color: string
  /** `deny` refuses whatever would be asked, so that the member never waits on a person. */
  approvals: 'ask' | 'deny'
  /** For plugins' own marks, each under its plugin's name. */
  data: Record<string, Json>
}

export const roots = z.object({ read: z.array(z.string()), write: z.array(z.string()) })

export const memberSpec = z.strictObject({
  ...sharedKeys,
  name: z.string(),
  agentId: z.string(),
  isLead: z.boolean(),
  agent: z.string(),
  model: z.string().optional(),
  backend: z.string(),
  node: z.string().optional(),
  mode,
  planModeRequired: z.boolean(),
  cwd: z.string(),
  roots,
  worktree: z.boolean(),
  worktreePath: z.string().optional(),
  color: z.string(),
  approvals: z.enum(['ask', 'deny']),
  data: z.record(z.string(), z.json()),
})
true satisfies Same<z.output<typeof memberSpec>, MemberSpec>
