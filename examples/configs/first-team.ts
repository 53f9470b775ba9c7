import { defineConfig } from 'swarmup'
import { permissionRules } from 'swarmup/plugins'

export default defineConfig({
  model: 'anthropic/claude-sonnet-5-5',
  lead: { role: 'Split the goal, and check the result yourself.' },
  members: [
    { name: 'researcher', role: 'Find causes in the code.', mode: 'readOnly' },
    { name: 'coder', role: 'Fix them.', mode: 'acceptEdits' },
  ],
  plugins: [permissionRules({ allow: ['Bash(npm test:*)'], deny: ['Read(.env*)', 'Bash(git push:*)'] })],
})
