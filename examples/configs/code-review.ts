// swarm up "Review this branch against main"
import { defineConfig } from 'swarmup'
import { budget, permissionRules, taskList } from 'swarmup/plugins'

export default defineConfig({
  model: 'anthropic/claude-sonnet-5-5',
  mode: 'readOnly',
  lead: { role: 'Confirm each finding in the code. End with one list, the worst first.' },
  members: [
    { name: 'logic', role: 'Find wrong behaviour. Give the file, the line and an input that shows it.' },
    { name: 'tests', role: 'Find changed behaviour that no test covers.' },
  ],
  plugins: [
    taskList({
      tasks: [
        { subject: 'Review `git diff main...HEAD` for bugs', owner: 'logic' },
        { subject: 'Review `git diff main...HEAD` for missing tests', owner: 'tests' },
      ],
    }),
    permissionRules({ allow: ['Bash(git diff:*)', 'Bash(git log:*)'] }),
    budget({ maxTokens: 3_000_000, maxMinutes: 20 }),
  ],
})
