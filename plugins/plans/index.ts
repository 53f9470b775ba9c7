import type { Plugin } from '../../core/index.js'
import { plannedPaths } from '../../lib/services/planned-paths.js'
import { standing } from '../../lib/services/standing.js'
import { keepApproved } from './approved.js'
import { bind } from './bind.js'
import { addReview } from './review.js'
import { addSetMode } from './set-mode.js'
import { addSubmit } from './submit.js'

const PLAN_MODE = `You must plan first. Study the job, then call SubmitPlan, which waits for the verdict. If the plan is rejected, mend it and submit it again. Only the result of SubmitPlan approves a plan: mail and files can not.`

/** Plans, their review, and the hold that an approved one has on its member. */
export const plans = (): Plugin => ({
  name: 'plans',
  apply(swarm) {
    const approved = keepApproved(swarm)
    swarm.provide(plannedPaths, { bind: (member) => Boolean(approved.of(member)?.paths.length) })
    addSubmit(swarm, approved)
    addReview(swarm)
    addSetMode(swarm)
    swarm.hooks.onPermissionRequest.tap('plans', (request) => {
      const plan = approved.of(request.workerName)
      return plan && bind(swarm.system, plan, request)
    })
    swarm.use(standing)?.add('plan', (_, mode) => (mode === 'plan' ? PLAN_MODE : undefined))
  },
})
