import { SwarmError, type AgentDefinition } from '../../core/index.js'
import { settingsOf, type AcpOptions, type AcpCommand, type AcpPresetName } from './settings.js'

/** A third-party coding agent as a member, over the Agent Client Protocol. A preset's `args` and `env` are added to. */
export function acpAgent(preset: AcpPresetName, changes?: AcpOptions): AgentDefinition
export function acpAgent(agent: AcpCommand): AgentDefinition
export function acpAgent(which: AcpPresetName | AcpCommand, changes: AcpOptions = {}): AgentDefinition {
  const settings = settingsOf(which, changes)
  return {
    name: 'acp',
    callsModel: true,
    runsOwnCommands: true,
    check({ tools }, { secrets, system }) {
      if (tools)
        throw new SwarmError(
          'CONFIG',
          "An ACP agent brings its own tools, so `tools` can't narrow them. Use `mode` and rules.",
        )
      for (const name of settings.keys ?? []) secrets.add(settings.env[name] ?? system.env[name])
    },
    probe: async (swarm, signal) => (await import('./session.js')).probe(swarm, settings, signal),
    create: async (member, swarm) => (await import('./agent.js')).createAgent(swarm, member, settings),
  }
}
