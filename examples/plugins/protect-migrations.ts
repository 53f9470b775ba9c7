import type { Plugin } from 'swarmup'

export const protectMigrations = (): Plugin => ({
  name: 'protect-migrations',
  apply(swarm) {
    swarm.hooks.onPermissionRequest.tap('protect-migrations', ({ access, paths }) => {
      if (access !== 'read' && paths.some((path) => path.includes('/migrations/')))
        return { behavior: 'ask', reason: 'Schema changes need a person.' }
    })
  },
})
