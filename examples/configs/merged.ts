import { defineConfig, mergeConfig } from 'swarmup'
import { permissionRules } from 'swarmup/plugins'

// Repos would import this from a package that they share.
const base = defineConfig({
  model: 'anthropic/claude-sonnet-5-5',
  members: [{ name: 'reviewer', role: 'Reviews each change.' }],
  plugins: [permissionRules({ deny: ['Bash(git push:*)'] })],
})

export default mergeConfig(base, {
  members: [{ name: 'reviewer', mode: 'readOnly' }],
  plugins: [permissionRules({ allow: ['Bash(npm test)'] })],
})
