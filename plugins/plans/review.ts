import * as z from 'zod'
import { LEAD, SwarmError, type Owed, type PermissionRequest, type Swarm } from '../../core/index.js'

/** The lead's part: its verdict, and the reminder that it owes one. */
export function addReview(swarm: Swarm): void {
  const pending = (): PermissionRequest[] => swarm.approvals.pending().filter(({ kind }) => kind === 'plan_approval')

  swarm.tools.add({
    name: 'ReviewPlan',
    description: "Approve or reject a teammate's plan. It waits until you do, and mail does not answer it.",
    access: 'none',
    for: ({ isLead }) => isLead && swarm.config.planReviewer === 'lead',
    aliases: { teammate: 'name', member: 'name', approve: 'approved', reason: 'feedback' },
    input: z.object({
      name: z.string(),
      approved: z.boolean(),
      feedback: z.string().max(100_000).optional().describe('What to change, if you reject it'),
    }),
    describe: ({ name, approved }) => `${approved ? 'Approve' : 'Reject'} the plan of ${name}`,
    async run({ name: given, approved, feedback }) {
      const { name } = swarm.members.get(given)
      const request = pending().find(({ workerName, forLead }) => forLead && workerName === name)
      if (!request)
        throw new SwarmError(
          'NO_PLAN',
          `No plan of ${name} waits for you. The user may have answered it. You get mail when one needs you.`,
        )
      const { status, reason } = await swarm.approvals.answer(request.id, { approved, by: LEAD, reason: feedback })
      return status === 'pending' ? `The plan still waits. ${reason}` : `The plan of ${name} is ${status}.`
    },
  })

  swarm.hooks.onQuiet.tap('plans', (quiet) => {
    const reviews = pending().filter(({ forLead }) => forLead)
    return { ...quiet, owed: [...quiet.owed, ...reviews.map(owedReview)] }
  })
}

// The id sets a revised plan apart from the last, so that each gets its reminder.
const owedReview = ({ id, workerName, detail }: PermissionRequest): Owed => ({
  member: LEAD,
  what: `a review of plan ${id}`,
  waiting: [workerName],
  reminder: `${workerName} still waits for you to decide on its plan with ReviewPlan. It begins:\n\n${detail?.slice(0, 2000)}`,
})
