import { defineConfig } from 'swarmup'
import { budget, permissionRules, sandbox, worktrees } from 'swarmup/plugins'

const fixer = {
  role: 'Mend the cause that your task names. No test may be weakened or skipped.',
  mode: 'acceptEdits',
  worktree: true,
} as const

export default defineConfig({
  name: 'repair',
  model: 'anthropic/claude-sonnet-5-5',
  lead: {
    role: "List the failures, and make one task for each cause. A task's subject becomes a commit's subject.",
    mode: 'readOnly',
    worktree: true,
  },
  members: [
    { name: 'ann', ...fixer },
    { name: 'bob', ...fixer },
  ],
  plugins: [
    // No `verify`: with two causes, neither fix passes alone. The workflow's `--check` judges the whole.
    worktrees({ setup: 'npm ci' }),
    sandbox({ autoAllow: true, allowDomains: ['registry.example.com'] }),
    permissionRules({ deny: ['Edit(.github/**)'] }),
    // Below the job's `timeout-minutes`, so that a run that is too long still gets its report.
    budget({ maxTokens: 5_000_000, maxMinutes: 45 }),
  ],
})
