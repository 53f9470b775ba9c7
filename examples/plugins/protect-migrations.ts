import type { Plugin } from 'swarmup'
import { touchedFiles } from 'swarmup/plugins'

export const protectMigrations = (): Plugin => ({
  name: 'protect-migrations',
  apply(swarm) {
    swarm.hooks.onPermissionRequest.tap('protect-migrations', (request) => {
      if (touchedFiles(request).writes.some((path) => path.split('/').includes('migrations')))
        return { behavior: 'ask', reason: 'Schema changes need a person.' }
    })
  },
})
