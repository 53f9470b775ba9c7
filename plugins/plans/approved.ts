import * as z from 'zod'
import type { MemberSpec, Store, Swarm } from '../../core/index.js'
import { draft, render, titleOf } from './plan.js'

// A summary must leave room to work, however long the plan was.
const MAX_RESTATED_CHARS = 20_000

const approvedPlan = draft.extend({
  member: z.string(),
  by: z.string(),
  /** Whether a person or a plugin approved it. A model's approval grants nothing. */
  grants: z.boolean(),
  /** When its run began. */
  run: z.number(),
})
export type ApprovedPlan = z.output<typeof approvedPlan>

export interface Approved {
  of(member: string): ApprovedPlan | undefined
  /** Replaces the member's earlier plan. */
  add(plan: Omit<ApprovedPlan, 'run'>): void
}

/** Each member's latest approved plan, for as long as the run lasts. */
export function keepApproved(swarm: Swarm): Approved {
  const current = new Map<string, ApprovedPlan>()
  const store = (): Store<ApprovedPlan> => swarm.store('plans', approvedPlan)
  let run = 0

  swarm.hooks.onRun.tap('plans', ({ isNew, startedAt }) => {
    run = startedAt
    const stored = [...store().read()]
    for (const plan of stored) if (!isNew && plan.run === run) current.set(plan.member, plan)
    if (isNew) for (const { name } of swarm.members.list()) returnToPlan(swarm, name)
    if (stored.length > current.size) store().replace([...current.values()])
  })
  // Whoever takes the name next must not inherit the plan.
  swarm.hooks.onEvent.tap('plans', (event) => {
    if (event.type === 'member_removed' && current.delete(event.member)) store().replace([...current.values()])
  })

  swarm.status.add('Approved plan', (member?: MemberSpec) => {
    if (member) {
      const plan = current.get(member.name)
      return plan && { text: restate(plan) }
    }
    const data = [...current.values()].map(({ plan, run: _, ...rest }) => ({ ...rest, title: titleOf(plan) }))
    if (data.length === 0) return undefined
    return { text: data.map(({ member: name, title, by }) => `${name}: ${title} (by ${by})`).join('\n'), data }
  })

  return {
    of: (member) => current.get(member),
    add(given) {
      const plan = { ...given, run }
      store().append(plan)
      current.set(plan.member, plan)
    },
  }
}

/** Core does this for `planModeRequired`. A member configured with `mode: 'plan'` starts each run there too. */
function returnToPlan(swarm: Swarm, name: string): void {
  const { mode, spec } = swarm.members.get(name)
  if (spec.mode === 'plan' && mode !== 'plan') swarm.members.setMode(name, 'plan', { who: 'plans' })
}

function restate(plan: ApprovedPlan): string {
  const text = render(plan)
  const cut = text.length > MAX_RESTATED_CHARS ? '\n(The rest is left out for length.)' : ''
  return `Approved by ${plan.by}.\n${text.slice(0, MAX_RESTATED_CHARS)}${cut}`
}
