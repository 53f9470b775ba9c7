// swarm up "Move the packages from CommonJS to ES modules" --check "npm test"
import { defineConfig } from 'swarmup'
import { budget, permissionRules, taskList, worktrees } from 'swarmup/plugins'

const builder = {
  role: 'Migrate one package at a time. Keep its behaviour.',
  mode: 'acceptEdits',
  worktree: true,
} as const

export default defineConfig({
  model: 'anthropic/claude-sonnet-5-5',
  members: [
    { name: 'builder-1', ...builder },
    { name: 'builder-2', ...builder },
  ],
  plugins: [
    taskList({
      tasks: [
        { subject: 'Migrate packages/shared' },
        { subject: 'Migrate packages/server', blockedBy: [1] },
        { subject: 'Migrate packages/client', blockedBy: [1] },
      ],
      verify: 'npm test',
    }),
    worktrees({ setup: 'npm ci' }),
    permissionRules({ allow: ['Bash(npm test:*)'] }),
    budget({ maxTokens: 30_000_000, maxMinutes: 480 }),
  ],
})
