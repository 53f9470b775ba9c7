import { isInside, resolvePath, type PermissionRequest, type Plugin } from 'swarmup'
import { touchedFiles } from 'swarmup/plugins'

/**
 * Only an owner can approve a change to an owned file or folder: `owners({ 'src/billing': ['ann', 'bo'] })`.
 * The names are those that `via` gives. The same name by another way may be someone else.
 */
export const owners = (table: Record<string, string[]>, { via = 'chat-webhook' } = {}): Plugin => ({
  name: 'owners',
  apply(swarm) {
    function touched(request: PermissionRequest): [string, string[]][] {
      const { writes } = touchedFiles(request)
      if (writes.length === 0) return []
      // A member with a worktree has its own copy of each owned path.
      return Object.entries(table).filter(([owned]) =>
        [swarm.paths.root, ...request.roots.write]
          .map((root) => resolvePath(swarm.system.fs, root, owned))
          .some((place) => writes.some((path) => isInside(place, path))),
      )
    }

    swarm.hooks.onPermissionRequest.tap('owners', (request) => {
      const claims = touched(request).map(([owned, people]) => `${owned} belongs to ${people.join(' and ')}.`)
      if (claims.length > 0) return { behavior: 'ask', reason: claims.join(' ') }
    })

    swarm.hooks.onApprovalAnswer.tap('owners', (answer, request) => {
      if (!answer.approved) return
      for (const [owned, people] of touched(request))
        if (answer.via !== via || !people.includes(answer.by))
          throw new Error(`Only ${people.join(' or ')} can approve a change to ${owned}, through ${via}.`)
    })
  },
})
