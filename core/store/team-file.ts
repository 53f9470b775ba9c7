import * as z from 'zod'
import { mode } from '../shapes/mode.js'
import { sharedKeys } from '../shapes/settings.js'
import { SwarmError } from '../errors.js'
import type { FileSystem } from '../system.js'
import { runStatus } from '../shapes/run-status.js'
import { usage } from '../shapes/usage.js'
import { readJson } from './disk.js'
import { teamFilePath, type TeamPaths } from './layout.js'

export const FORMAT_VERSION = 1

const spawnedWith = z.object({
  ...sharedKeys,
  name: z.string(),
  model: z.string().optional(),
  agent: z.string().optional(),
  backend: z.string().optional(),
  mode: mode.optional(),
  planModeRequired: z.boolean().optional(),
  cwd: z.string().optional(),
  worktree: z.boolean().optional(),
  color: z.string().optional(),
})

const memberRecord = z.object({
  agentId: z.string(),
  name: z.string(),
  prompt: z.string().optional(),
  color: z.string(),
  planModeRequired: z.boolean(),
  joinedAt: z.number(),
  cwd: z.string(),
  worktreePath: z.string().optional(),
  sessionId: z.string(),
  isActive: z.boolean(),
  mode,
  backendType: z.string(),
  model: z.string().optional(),
  /** The mode in its spec. `mode` outlasts a resume only while this stays the same. */
  configuredMode: mode,
  promptGiven: z.boolean(),
  ended: z.object({ state: z.enum(['stopped', 'failed']), reason: z.string() }).optional(),
  /** Only for a member that the config does not declare. */
  spawnedWith: spawnedWith.optional(),
})
export type MemberRecord = z.infer<typeof memberRecord>

const runRecord = z.object({
  number: z.int(),
  goal: z.string().optional(),
  startedAt: z.number(),
  /** How the run stood when it was last quiet or its host ended. Absent while it is under way. */
  status: runStatus.optional(),
  reason: z.string().optional(),
  /** What members that have left the roster spent. */
  formerUsage: usage,
})
export type RunRecord = z.infer<typeof runRecord>

const teamFile = z.object({
  formatVersion: z.literal(FORMAT_VERSION),
  name: z.string(),
  description: z.string().optional(),
  createdAt: z.number(),
  leadAgentId: z.string(),
  leadSessionId: z.string(),
  projectRoot: z.string(),
  /** Where the project was before it last moved. */
  movedFrom: z.string().optional(),
  /** Signs the lines of the team's inboxes. */
  mailKey: z.string(),
  run: runRecord,
  members: z.array(memberRecord),
})
export type TeamFile = z.infer<typeof teamFile>

const header = z.object({ formatVersion: z.number() })

export function readTeamFile(fs: FileSystem, paths: TeamPaths): TeamFile | undefined {
  const path = teamFilePath(paths)
  const version = readJson(fs, path, header)?.formatVersion ?? FORMAT_VERSION
  if (version > FORMAT_VERSION) {
    const advice = `This swarmup reads up to version ${FORMAT_VERSION}, and changed nothing. Upgrade it.`
    throw new SwarmError('NEWER_FORMAT', `${path} has format version ${version}. ${advice}`)
  }
  return readJson(fs, path, teamFile)
}
