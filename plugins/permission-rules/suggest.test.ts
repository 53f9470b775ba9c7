import { permissionRules } from 'swarmup/plugins'
import { call, testTeam } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { ruleWarnings } from '../../lib/services/rule-warnings.js'
import { sharedPolicy } from './judge.js'
import { suggestRules } from './suggest.js'

async function suggestAfter(lines, approver, rules = {}) {
  const lead = lines.map((command) => call('Bash', { command }))
  const team = await testTeam({ scripts: { lead }, approver, plugins: [permissionRules(rules)] })
  await team.run('Go')
  const log = team.read('/swarm/teams/test/permissions/audit.ndjson').trim().split('\n').map(JSON.parse)
  return suggestRules(team, team.use(sharedPolicy), log)
}

test('rules are ranked by the prompts that they would really have saved', async () => {
  const lines = ['go vet ./a', 'cargo test a', 'cargo test b', 'cargo test c && rm -r d', 'cargo test --release', 'ls']

  expect(await suggestAfter(lines, () => true, { ask: ['Bash(cargo * --release)'] })).toMatchObject({
    prompts: 5,
    saved: 3,
    suggestions: [
      { rule: 'Bash(cargo test:*)', saved: 2, approved: 2 },
      { rule: 'Bash(go vet:*)', saved: 1 },
    ],
  })
})

test('no rule is proposed that would cover what a person rejected', async () => {
  const lines = ['cargo test a', 'ls && cargo test b', 'go vet']
  const { suggestions } = await suggestAfter(lines, ({ input }) => !input.command.endsWith(' b'))

  expect(suggestions.map(({ rule }) => rule)).toEqual(['Bash(go vet:*)'])
})

test('a rule that names no tool gets a warning with the likely one', async () => {
  const allow = ['Read', 'Bash(*)', 'MultiEdit', 'Task(Explore)', 'mcp__hub__a', 'mcp__hub__b', 'SendMessage(a)']
  const team = await testTeam({ plugins: [permissionRules({ allow, deny: ['bash(rm:*)'] })] })

  expect(team.use(ruleWarnings)()).toEqual([
    expect.stringMatching(/bash\(rm:\*\).*"Bash"/),
    expect.stringMatching(/Task\(Explore\).*"SpawnTeammate"/),
    expect.stringContaining('MCP server "hub"'),
    expect.stringMatching(/SendMessage\(a\) allows nothing/),
  ])
})
