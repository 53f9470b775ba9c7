import { SwarmError, type MemberSpec, type Swarm } from '../../core/index.js'

/** Throws for a member whose tokens could not be turned into dollars. */
export function requirePrice({ name, agent, model, price }: MemberSpec): void {
  if (price || !/^(model$|acp:)/.test(agent)) return
  throw new SwarmError(
    'CONFIG',
    `maxCostUsd needs the price of ${model ?? `the model of ${name}`}, or ${name} would be outside the cap. Set \`price: { input, output }\`, in USD per million tokens, or use maxTokens.`,
  )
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
      if (swarm.members.get(name).spec.agent === 'lead-mcp') tell(name, 'your assistant makes its own model calls')
  })
  swarm.hooks.onEvent.tap('budget', (event) => {
    if (event.type !== 'step_end' || event.error) return
    const { spec, usage } = swarm.members.get(event.member)
    // A function calls no model, and a model's usage is estimated where its server reports none.
    if (/^(model$|function:)/.test(spec.agent)) return
    if (usage.inputTokens + usage.outputTokens === 0) {
      if (!hasCostCap || !usage.costUsd) tell(spec.name, 'its agent reports no usage')
    } else if (hasCostCap && usage.costUsd === undefined) tell(spec.name, 'it has no `price`, and reports no cost')
  })
}
