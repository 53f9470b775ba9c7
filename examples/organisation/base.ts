import { defineConfig } from 'swarmup'
import { permissionRules } from 'swarmup/plugins'

export default defineConfig({
  model: 'anthropic/claude-sonnet-5-5',
  mode: 'acceptEdits',
  members: [{ name: 'reviewer', role: 'Reviews each change before it is reported as done.' }],
  plugins: [permissionRules({ allow: ['Bash(npm test)'] })],
})
