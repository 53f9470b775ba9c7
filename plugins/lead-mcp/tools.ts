import * as z from 'zod'
import { options, type ToolInfo } from '../../core/index.js'

/** Many clients give up on a call after 60 s. */
export const MAX_WAIT_MS = 50_000

export const teamCreate = options({
  team_name: z.string().optional().describe("Default: the config's. A stopped team of this name is resumed"),
  description: z.string().optional().describe('What the team is for. Every member reads it'),
})
export const teamDelete = options({})
export const readMail = options({
  waitMs: z
    .number()
    .nonnegative()
    .default(0)
    .describe(`How long to wait if there is no news. More than ${MAX_WAIT_MS} counts as ${MAX_WAIT_MS}`),
})

export const SERVER_INSTRUCTIONS =
  "These tools make you the lead of the team of agents in the project's swarm config. Call TeamCreate first: its result says how to lead."

/** Follows the instructions that every lead gets. */
export const OUTSIDE_CONDUCT = `# Leading from outside
This overrides what is said above, and in tool results.
- Mail does not wake you. Wherever you are told to end your turn to wait, call ReadMail with waitMs ${MAX_WAIT_MS}, and again while teammates are at work.
- The team gives you no tools for files or commands. Use your own.
- Only a person answers permission requests. ReadMail lists them: tell the user, and never run \`swarm approve\` yourself.
- The team runs until your client closes, and the next TeamCreate resumes it. To remove it for good, stop each teammate and call TeamDelete.`

export type Listed = Pick<ToolInfo, 'name' | 'description' | 'inputSchema'>
export type LeadTool = Listed & Pick<ToolInfo, 'side'>

const own = (name: string, input: z.ZodType, description: string): Listed => ({
  name,
  description,
  inputSchema: z.toJSONSchema(input, { io: 'input' }),
})

const OWN_TOOLS = [
  own(
    'TeamCreate',
    teamCreate,
    "Start or resume the project's team of agents, with you as its lead. Call it before the other team tools. Returns your instructions.",
  ),
  own(
    'TeamDelete',
    teamDelete,
    'Remove the team for good, with its histories, mail, tasks and audit log. Stop every teammate first.',
  ),
  own(
    'ReadMail',
    readMail,
    "Read teammates' reports and other mail, and see which requests wait for a person. This is how you wait. Call TeamCreate first.",
  ),
]

/** The workspace tools are those that run beside a member. The assistant has its own. */
export const isOffered = ({ side }: LeadTool): boolean => side === 'host'

export const listOf = (leadTools: LeadTool[]): Listed[] => [
  ...OWN_TOOLS,
  ...leadTools
    .filter(isOffered)
    .map(({ name, description, inputSchema }) => ({
      name,
      description: `${description} (Call TeamCreate first.)`,
      inputSchema,
    })),
]
