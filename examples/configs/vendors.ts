import { defineConfig } from 'swarmup'
import { acpAgent, permissionRules } from 'swarmup/plugins'

export default defineConfig({
  model: 'anthropic/claude-sonnet-5-5',
  members: [
    { name: 'coder', agent: acpAgent('gemini', { args: ['-m', 'gemini-3.5-flash'] }), worktree: true },
    { name: 'reviewer', agent: acpAgent('opencode'), mode: 'readOnly' },
  ],
  plugins: [permissionRules({ deny: ['Bash(git push:*)'] })],
})
