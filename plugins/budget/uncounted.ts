import { SwarmError, type MemberSpec, type Swarm } from '../../core/index.js'

const needsPrice = ({ name, model }: MemberSpec): string =>
  `maxCostUsd needs the price of ${model ?? `the model of ${name}`}, or ${name} would be outside the cap. Set \`price: { input, output }\`, in USD per million tokens, or use maxTokens.`

/** Throws for a member whose tokens could not be turned into dollars. */
export function requirePrice(swarm: Swarm, spec: MemberSpec): void {
  const { callsModel, reportsUsage = true } = swarm.agents.get(spec.agent) ?? {}
  if (callsModel && reportsUsage && !spec.price) throw new SwarmError('CONFIG', needsPrice(spec))
}

/** The reason to stop an agent that did not say that it calls a model, once it reports tokens that have no cost. */
export function unpricedSpend(swarm: Swarm, spec: MemberSpec): string | undefined {
  if (spec.price) return undefined
  const { inputTokens, outputTokens, costUsd } = swarm.members.get(spec.name).usage
  return inputTokens + outputTokens > 0 && costUsd === undefined ? needsPrice(spec) : undefined
}

/** Says, once for each, which agents spend where a cap on tokens or cost can't see it. */
export function warnOfUncounted(swarm: Swarm, hasCostCap: boolean): void {
  const told = new Set<string>()
  function tell(name: string, why: string): void {
    if (told.has(name)) return
    told.add(name)
    swarm.emit({ type: 'notice', level: 'warning', text: `${name} is outside the budget's cap: ${why}.` })
  }

  swarm.hooks.onRun.tap('budget', () => {
    for (const { name } of swarm.members.list())
      if (swarm.agents.get(swarm.members.get(name).spec.agent)?.reportsUsage === false)
        tell(name, 'it makes its own model calls, which the team never sees')
  })
  swarm.hooks.onEvent.tap('budget', (event) => {
    if (event.type !== 'step_end' || event.error) return
    const { spec, usage } = swarm.members.get(event.member)
    const agent = swarm.agents.get(spec.agent)
    if (agent?.callsModel === false || agent?.reportsUsage) return
    if (usage.inputTokens + usage.outputTokens === 0) {
      if (!hasCostCap || !usage.costUsd) tell(spec.name, 'its agent reports no usage')
    } else if (hasCostCap && usage.costUsd === undefined) tell(spec.name, 'it has no `price`, and reports no cost')
  })
}
