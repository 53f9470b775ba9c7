// swarm up "Make the tests pass" --check "npm test"
import { defineConfig } from 'swarmup'
import { budget, coordinator, permissionRules, worktrees } from 'swarmup/plugins'

export default defineConfig({
  model: 'anthropic/claude-sonnet-5-5',
  worktree: true,
  lead: { role: 'Have one worker list the failures, then start one for each cause. No test may be weakened.' },
  plugins: [
    coordinator(),
    worktrees({ setup: 'npm ci' }),
    permissionRules({ allow: ['Bash(npm test:*)'] }),
    budget({ maxTokens: 5_000_000, maxMinutes: 45, maxSpawns: 8 }),
  ],
})
