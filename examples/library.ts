import { createTeam } from 'swarmup'
import { budget, permissionRules } from 'swarmup/plugins'

const team = createTeam({
  model: 'anthropic/claude-sonnet-5-5',
  mode: 'acceptEdits',
  plugins: [permissionRules({ allow: ['Bash(npm test)'] }), budget({ maxCostUsd: 5 })],
})
team.hooks.onEvent.tap('progress', (event) => {
  if (event.type === 'notice') console.error(event.text)
})

const result = await team.run('Make the tests pass', { check: 'npm test', signal: AbortSignal.timeout(3_600_000) })
console.log(result.status, result.reason ?? result.text)
process.exitCode = result.status === 'done' ? 0 : 1
