import { randomBytes } from 'node:crypto'
import { LEAD, messageOf, MODES, type MemberSpec, type Mode, type PlanVerdict, type Swarm } from '../../core/index.js'
import type { Approved } from './approved.js'
import { checkSize, draft, render, titleOf, type Draft } from './plan.js'

type Outcome = PlanVerdict & { by: string; grants: boolean; isUnread?: boolean }

export function addSubmit(swarm: Swarm, approved: Approved): void {
  swarm.tools.add({
    name: 'SubmitPlan',
    description:
      'Submit a plan and wait for the verdict. Use it to get out of plan mode, or to replace your approved plan. Otherwise no plan is needed.',
    access: 'none',
    repeatable: true,
    for: ({ approvals, planModeRequired }) => approvals === 'ask' || planModeRequired,
    aliases: { content: 'plan', text: 'plan', files: 'paths' },
    standsInFor: ['ExitPlanMode'],
    input: draft,
    describe: ({ plan }) => `Plan: ${titleOf(plan)}`,
    async run(plan, { member, callId, signal }) {
      checkSize(plan)
      const { by, grants, feedback, isUnread, ...verdict } = await review(swarm, member, callId, plan)
      signal.throwIfAborted()
      const before = swarm.members.get(member.name).mode
      const note = feedback ? `\nFeedback: ${feedback}` : ''
      if (isUnread && before !== 'plan' && !approved.of(member.name))
        return `Nobody can review a plan now, but ${before} mode needs none. Go on with the job.`
      if (!verdict.approved) return `Rejected by ${by}. You stay in ${before} mode.${note}`

      // The plan binds before the mode loosens, so that a crash between the two leaves the member held.
      approved.add({ ...plan, member: member.name, by, grants })
      const refusal = enterMode(swarm, member.name, verdict.permissionMode, modeAfter(before, member), by)
      const { mode } = swarm.members.get(member.name)
      const bound = plan.paths.length > 0 ? ' An edit outside its paths needs a person.' : ''
      return `Approved by ${by}. You are in ${mode} mode. Carry out the plan.${bound}${refusal}${note}`
    },
  })
}

/** If a plugin refuses the reviewer's mode, the member gets its usual one. Returns what it is told of that. */
function enterMode(swarm: Swarm, name: string, wanted: Mode | undefined, usual: Mode, who: string): string {
  function enter(mode: Mode): void {
    if (mode !== swarm.members.get(name).mode) swarm.members.setMode(name, mode, { who })
  }
  try {
    enter(wanted ?? usual)
    return ''
  } catch (error) {
    // A refusal must not lead to a looser mode than the reviewer chose.
    if (!wanted || MODES.indexOf(usual) >= MODES.indexOf(wanted)) throw error
    enter(usual)
    return ` ${wanted} mode was refused. ${messageOf(error)}`
  }
}

/** Only `plan` is lifted: a plan is no way out of a stricter mode that someone has set since. */
function modeAfter(current: Mode, { mode: configured }: MemberSpec): Mode {
  if (current !== 'plan') return current
  return configured === 'plan' ? 'default' : configured
}

async function review(swarm: Swarm, { name, isLead }: MemberSpec, toolUseId: string, plan: Draft): Promise<Outcome> {
  const call = {
    id: `perm-${Date.now()}-${randomBytes(4).toString('hex')}`,
    kind: 'plan_approval' as const,
    toolName: 'SubmitPlan',
    toolUseId,
    description: `Plan: ${titleOf(plan.plan)}`,
    input: plan,
  }
  const verdict = await swarm.reviewPlan({ id: call.id, workerName: name, ...plan })
  if (verdict) {
    const { decidedBy, ...rest } = verdict
    swarm.audit(name, call, { behavior: rest.approved ? 'allow' : 'deny', decidedBy, reason: rest.feedback })
    return { ...rest, by: decidedBy, grants: true }
  }

  const detail = render(plan)
  const isForLead = swarm.config.planReviewer === 'lead' && !isLead
  const declares = plan.paths.length + plan.commands.length > 0
  const { approved, by, reason } = await swarm.approvals.ask(name, {
    ...call,
    detail,
    reason: declares ? "A person's approval allows the declared edits and commands." : 'The plan needs a review.',
    toLead: isForLead ? `${name} waits for you to decide on this plan with ReviewPlan.\n\n${detail}` : undefined,
  })
  const isUnread = !isForLead && swarm.options.approvals === 'deny'
  return { approved, feedback: reason, by, grants: by !== LEAD, isUnread }
}
