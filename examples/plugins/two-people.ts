import type { PermissionRequest, Plugin } from 'swarmup'
import { touchedFiles } from 'swarmup/plugins'

const isMigration = (request: PermissionRequest): boolean =>
  touchedFiles(request).writes.some((path) => path.split('/').includes('migrations'))

/**
 * A change to a migration needs two different people to approve it. Anyone can reject it, in any way.
 * Approvals count from one way only, since a person has another name in each. Pick one that checks who answers.
 */
export const twoPeople = ({ via = 'chat-webhook' } = {}): Plugin => ({
  name: 'two-people',
  apply(swarm) {
    // An explicit ask beats every allow rule and mode, and is never offered "always".
    swarm.hooks.onPermissionRequest.tap('two-people', (request) => {
      if (isMigration(request)) return { behavior: 'ask', reason: `A migration needs two people, through ${via}.` }
    })

    swarm.hooks.onApprovalAnswer.tap('two-people', (answer, request) => {
      if (!answer.approved || !isMigration(request)) return
      if (answer.via !== via) throw new Error(`A migration can be approved only through ${via}.`)
      const approvals = [...(request.answers ?? []), answer].filter((one) => one.approved && one.via === via)
      const people = new Set(approvals.map(({ by }) => by.trim().toLowerCase()))
      if (people.size < 2) return { pending: `One other person must approve, through ${via}.` }
    })
  },
})
