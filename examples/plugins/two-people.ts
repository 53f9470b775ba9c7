import type { PermissionRequest, Plugin } from 'swarmup'
import { touchedFiles } from 'swarmup/plugins'

const isMigration = (request: PermissionRequest): boolean =>
  touchedFiles(request).writes.some((path) => path.split('/').includes('migrations'))

/** A change to a migration needs two different people to approve it. One can reject it. */
export const twoPeople = (): Plugin => ({
  name: 'two-people',
  apply(swarm) {
    // Kept in memory: after a restart, both people approve again.
    const firstApprover = new Map<string, string>()

    // An explicit ask beats every allow rule and mode, and is never offered "always".
    swarm.hooks.onPermissionRequest.tap('two-people', (request) => {
      if (isMigration(request)) return { behavior: 'ask', reason: 'A migration needs two people.' }
    })

    swarm.hooks.onApprovalAnswer.tap('two-people', ({ approved, by }, request) => {
      if (!approved || !isMigration(request)) return
      const person = by.trim().toLowerCase()
      const first = firstApprover.get(request.id) ?? person
      firstApprover.set(request.id, first)
      if (first === person) return { pending: `${first} has approved. It needs one other person.` }
    })

    swarm.hooks.onEvent.tap('two-people', (event) => {
      if (event.type === 'approval' && event.request.status !== 'pending') firstApprover.delete(event.request.id)
    })
  },
})
