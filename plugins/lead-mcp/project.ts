import * as z from 'zod'
import {
  findTeam,
  messageOf,
  SwarmError,
  type MemberSpec,
  type Plugin,
  type Team,
  type Tool,
} from '../../core/index.js'
import { removeTeam } from '../../lib/host/remove-team.js'
import type { Project } from './session.js'
import type { LeadTool } from './tools.js'

/** The project whose config `loadTeam` executes. */
export function openProject(
  loadTeam: (overrides?: Record<string, unknown>) => Promise<Team>,
  log: (text: string) => void,
): Project {
  async function loadWith(plugin: Plugin, overrides?: Record<string, unknown>): Promise<Team> {
    const team = await loadTeam(overrides)
    await plugin.apply(team)
    return team
  }

  return {
    async leadTools(plugin) {
      let tools: Tool[] = []
      // Clients hide a server's stderr, so the server stays up, and TeamCreate reports the problem again.
      try {
        const team = await loadWith(plugin)
        team.hooks.onSpawn.tap({ name: 'mcp', order: 'post' }, (spec) => {
          if (spec.isLead) tools = team.tools.list().filter((tool) => hasTool(spec, tool))
        })
        await team.diagnose()
      } catch (error) {
        log(messageOf(error))
      }
      return tools.map(describeTool)
    },
    async load(plugin, keys) {
      const team = await loadWith(plugin, keys)
      // Under another name it could start, but the verbs would no longer reach the team that runs.
      const other = findTeam({ cwd: team.paths.root, system: team.system })
      const pid = await other?.hostPid()
      if (other && pid !== undefined)
        throw new SwarmError(
          'ALREADY_RUNNING',
          `Team ${other.name} is already running in this project, as process ${pid}. The user can end it with \`swarm down\`.`,
        )
      team.hooks.onEvent.tap('mcp', (event) => void (event.type === 'notice' && log(event.text)))
      return team
    },
    async remove({ name, paths, system }) {
      const stored = findTeam({ cwd: paths.root, system })
      if (stored?.name === name) return (await removeTeam(stored)).join('\n')
      throw new SwarmError('NOT_RUNNING', `Team ${name} is gone, or another has run here since. Call TeamCreate first.`)
    },
  }
}

const hasTool = (member: MemberSpec, tool: Tool): boolean =>
  (tool.for?.(member) ?? true) && (tool.access === 'none' || !member.tools || member.tools.includes(tool.name))

function describeTool({ name, description, side = 'host', jsonSchema, input }: Tool): LeadTool {
  const { $schema: _, ...inputSchema } = jsonSchema ?? z.toJSONSchema(input, { io: 'input' })
  return { name, description, side, inputSchema }
}
