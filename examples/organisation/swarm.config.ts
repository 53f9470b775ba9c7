import base from '@example/swarm-policy/base'
import { mergeConfig } from 'swarmup'
import { permissionRules } from 'swarmup/plugins'

export default mergeConfig(base, {
  members: [{ name: 'reviewer', mode: 'readOnly' }],
  plugins: [permissionRules({ allow: ['Bash(git:*)'] })],
})
