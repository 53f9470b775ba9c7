import { constants } from 'node:os'
import { Writable } from 'node:stream'
import { resolveConfig } from '../../core/team/resolve-config.js'
import { messageOf, printable, SwarmError } from '../../core/index.js'
import { findTeam } from '../../system/find-team.js'
import type { MemberSpec, Plugin, Swarm, Team, Tool, ToolInfo } from '../../core/index.js'
import { infoOf, toolsFor } from '../../core/plugin/tool.js'
import manifest from '../../package.json' with { type: 'json' }
import { serveLead, type Project } from '../../plugins/lead-mcp/index.js'
import { standardPlugins } from '../../plugins/standard.js'
import { print } from '../exit.js'
import { refuseMembers } from '../host.js'
import { reserveStdout } from '../json-events.js'
import { loadTeam } from '../load-team.js'
import { removeTeam } from './down.js'

const log = (text: string): void => void process.stderr.write(`${printable(text)}\n`)

export async function mcp({ config }: { config?: string }): Promise<number> {
  refuseMembers('mcp')
  reserveStdout()
  const stop = new AbortController()
  process.stdin.on('end', () => stop.abort(0)).on('error', () => stop.abort(0))
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
    process.on(signal, () => stop.abort(128 + constants.signals[signal]))
  // A plugin's stray error must not skip the orderly stop.
  process.on('uncaughtException', (error) => {
    log(`Uncaught error: ${error.stack ?? messageOf(error)}`)
    stop.abort(1)
  })
  const output = new Writable({ write: (line, _, done) => (print(String(line).trimEnd()), done()) })
  await serveLead(projectAt(config), { version: manifest.version, input: process.stdin, output, signal: stop.signal })
  return Number(stop.signal.reason)
}

function projectAt(file: string | undefined): Project {
  const loadWith = (arrange: (plugins: Plugin[]) => Plugin[], overrides = {}): Promise<Team> =>
    loadTeam({
      file,
      overrides,
      adapt: (config, source) => ({
        ...config,
        standardPlugins: false,
        plugins: arrange(resolveConfig(config, standardPlugins(), source).plugins),
      }),
    })

  async function leadTools(first: Plugin): Promise<ToolInfo[]> {
    const tools = new Map<string, Tool>()
    let lead: MemberSpec | undefined
    // Clients hide a server's stderr, so the server stays up, and TeamCreate reports the problem again.
    try {
      const team = await loadWith((plugins) => [first, ...plugins.map((plugin) => noting(tools, plugin))])
      team.hooks.onSpawn.tap('mcp', (spec) => void (spec.isLead && (lead = spec)))
      await team.diagnose()
    } catch (error) {
      log(messageOf(error))
    }
    return lead ? toolsFor(tools, lead).map(infoOf) : []
  }

  return {
    leadTools,
    async load(first, keys) {
      const team = await loadWith((plugins) => [first, ...plugins], keys)
      // Under another name it could start, but the verbs would no longer reach the team that runs.
      const other = findTeam({ cwd: team.paths.root })
      const pid = await other?.hostPid()
      if (other && pid !== undefined)
        throw new SwarmError(
          'ALREADY_RUNNING',
          `Team ${other.name} is already running in this project, as process ${pid}. The user can end it with \`swarm down\`.`,
        )
      team.hooks.onEvent.tap('mcp', (event) => void (event.type === 'notice' && log(event.text)))
      return team
    },
    async remove({ name, paths }) {
      const stored = findTeam({ cwd: paths.root })
      if (stored?.name === name) return (await removeTeam(stored)).join('\n')
      throw new SwarmError('NOT_RUNNING', `Team ${name} is gone, or another has run here since. Call TeamCreate first.`)
    },
  }
}

/** The plugin, with each tool that it adds also put in `tools`. */
const noting = (tools: Map<string, Tool>, plugin: Plugin): Plugin => ({
  name: plugin.name,
  apply(swarm) {
    const add: Swarm['tools']['add'] = (tool) => {
      swarm.tools.add(tool)
      tools.set(tool.name, tool as unknown as Tool)
    }
    return plugin.apply({ ...swarm, tools: { ...swarm.tools, add } })
  },
})
