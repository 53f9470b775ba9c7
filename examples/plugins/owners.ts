import { isInside, resolvePath, type PermissionRequest, type Plugin } from 'swarmup'
import { touchedFiles } from 'swarmup/plugins'

/** Only an owner can approve a change to an owned file or folder: `owners({ 'src/billing': ['ann', 'bo'] })`. */
export const owners = (table: Record<string, string[]>): Plugin => ({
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

    swarm.hooks.onApprovalAnswer.tap('owners', ({ approved, by }, request) => {
      if (!approved) return
      for (const [owned, people] of touched(request))
        if (!people.includes(by)) throw new Error(`Only ${people.join(' or ')} can approve a change to ${owned}.`)
    })
  },
})
