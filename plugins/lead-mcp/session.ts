import type * as z from 'zod'
import { LEAD, parseOptions, SwarmError, type Plugin, type Team, type ToolResult } from '../../core/index.js'
import { lead, type LedTeam } from './led-team.js'
import { outsideLead } from './seat.js'
import { listOf, readMail, teamCreate, teamDelete, type LeadTool, type Listed } from './tools.js'

/** What the server needs of the project that it runs in. `plugin` is applied to each team that it loads. */
export interface Project {
  /** The lead's tools, as far as they are known before a team starts. */
  leadTools(plugin: Plugin): Promise<LeadTool[]>
  /** Executes the config. The team is not started. */
  load(plugin: Plugin, keys: { name?: string; description?: string }): Promise<Team>
  /** Removes a stopped team, and says what went and what stays. */
  remove(team: Team): Promise<string>
}

/** One client's dealings with one team at a time. */
export interface Session {
  tools(): Promise<Listed[]>
  call(name: string, input: unknown, signal: AbortSignal): Promise<ToolResult>
  /** Stops the team, resumably. */
  close(): Promise<void>
}

export function openSession(project: Project): Session {
  const declared = project.leadTools(outsideLead().plugin)
  let led: LedTeam | undefined
  let loaded: Team | undefined
  let isClosed = false
  /** Creating and deleting take turns, and other calls wait for those that came before them. */
  let changing: Promise<unknown> = declared

  function change(work: () => Promise<string>): Promise<string> {
    const result = changing.then(work)
    changing = result.catch(() => {})
    return result
  }

  function need(): LedTeam {
    if (led) return led
    throw new SwarmError('NOT_RUNNING', 'You have no team. Call TeamCreate first.')
  }

  async function create({ team_name: name, description }: z.infer<typeof teamCreate>): Promise<string> {
    if (led && !led.ended.aborted)
      throw new SwarmError(
        'ALREADY_RUNNING',
        `You already lead team ${led.team.name}. Go on with it, or call TeamDelete first.`,
      )
    const seat = outsideLead()
    loaded = await project.load(seat.plugin, { name, description })
    if (isClosed) throw new SwarmError('ENDED', 'The server is stopping.')
    led = await lead(loaded, seat)
    return led.briefing
  }

  async function remove(): Promise<string> {
    const { team, ended, done } = need()
    const running = team.members
      .list()
      .filter(({ name, state }) => name !== LEAD && state !== 'stopped' && state !== 'failed')
    if (!ended.aborted && running.length > 0)
      throw new SwarmError(
        'STILL_RUNNING',
        `These teammates still run: ${running.map(({ name }) => name).join(', ')}. Stop each with StopTeammate first.`,
      )
    team.end('stopped')
    await done
    const text = await project.remove(team)
    led = undefined
    return text
  }

  return {
    tools: async () => listOf(led?.tools ?? (await declared)),
    async call(name, input, signal) {
      if (name === 'TeamCreate') return { text: await change(() => create(parseOptions(name, teamCreate, input))) }
      if (name === 'TeamDelete') {
        parseOptions(name, teamDelete, input)
        return { text: await change(remove) }
      }
      await changing
      if (name !== 'ReadMail') return need().call(name, input, signal)
      return { text: await need().readMail(parseOptions(name, readMail, input).waitMs, signal) }
    },
    async close() {
      isClosed = true
      loaded?.end('stopped')
      await changing
      await led?.done
    },
  }
}
