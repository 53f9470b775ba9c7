import type { Plugin } from '../plugin/swarm.js'
import type { AgentDefinition } from '../plugin/agent.js'
import { functionAgent } from '../runtime/function-agent.js'
import { LEAD } from '../shapes/names.js'
import { configError, problemsOf } from '../options.js'
import { teamConfig } from '../plugin/config-schema.js'
import type { MemberConfig, MemberInput, ModelObject, PluginOption, ResolvedConfig } from '../plugin/config.js'

/**
 * Checks a config, and gives its objects and functions names. A spec holds only those names,
 * and a process that loads the same config finds the same objects under them.
 */
export function resolveConfig(config: unknown, standard: Plugin[], source = 'The config'): ResolvedConfig {
  const parsed = teamConfig.safeParse(config)
  if (!parsed.success) throw configError(`${source} is not valid`, problemsOf(parsed.error))
  const { model, lead, members, plugins, standardPlugins, ...rest } = parsed.data
  const models = new Map<string, ModelObject>()
  const agents: AgentDefinition[] = []

  function nameModel(value: string | ModelObject | undefined): string | undefined {
    if (typeof value !== 'object') return value
    const base = `${value.provider}/${value.modelId}`
    let name = base
    for (let n = 2; (models.get(name) ?? value) !== value; n++) name = `${base}#${n}`
    models.set(name, value)
    return name
  }

  function nameParts({ agent, ...member }: MemberConfig): MemberInput {
    if (!agent) return { ...member, model: nameModel(member.model) }
    const definition = typeof agent === 'function' ? functionAgent(agent) : agent
    const name = `${definition.name}:${member.name}`
    agents.push({ ...definition, name })
    return { ...member, model: undefined, agent: name }
  }

  const listed = flatten(plugins)
  const defaults = standardPlugins ? standard.filter(({ name }) => !listed.some((plugin) => plugin.name === name)) : []
  return {
    ...rest,
    model: nameModel(model),
    members: [{ ...lead, name: LEAD }, ...members].map(nameParts),
    plugins: [...defaults, ...listed],
    models,
    agents,
  }
}

export const flatten = (list: PluginOption[]): Plugin[] =>
  list.flatMap((entry) => (Array.isArray(entry) ? flatten(entry) : entry || []))
