import * as z from 'zod'
import { mode } from './mode.js'
import { sharedKeys } from './settings.js'

/** The folders that a member may read, and write, as its workspace. */
export const roots = z.object({ read: z.array(z.string()), write: z.array(z.string()) })

/** Everything about a member, as plain JSON. It is the same on every backend. */
export const memberSpec = z.strictObject({
  ...sharedKeys,
  name: z.string(),
  agentId: z.string(),
  isLead: z.boolean(),
  /** What takes its turns: `model`, or the name of an agent. */
  agent: z.string(),
  model: z.string().optional(),
  backend: z.string(),
  /** The other machine that it runs on. Its paths are then that machine's. */
  node: z.string().optional(),
  /** The configured mode. The mode of the moment is in `swarm.members.get`, and in each request. */
  mode,
  planModeRequired: z.boolean(),
  cwd: z.string(),
  roots,
  worktree: z.boolean(),
  worktreePath: z.string().optional(),
  color: z.string(),
  /** `deny` refuses whatever would be asked, so that the member never waits on a person. */
  approvals: z.enum(['ask', 'deny']),
  /** For plugins' own marks, each under its plugin's name. */
  data: z.record(z.string(), z.json()),
})
export type MemberSpec = z.infer<typeof memberSpec>
