import { testTeam } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { memberRules } from './member-rules.js'

test.each([
  ['Bash', { command: 'echo x > src/a.ts' }],
  ['TaskCreate', { subject: 'More' }],
])('%s is denied to that member alone', async (tool, input) => {
  const team = await testTeam({
    mode: 'bypassPermissions',
    members: [{ name: 'writer' }, { name: 'coder' }],
    plugins: [memberRules('writer', { deny: ['Edit(src/**)', 'TaskCreate'] })],
  })

  expect(await team.check(tool, input, { as: 'writer' })).toMatchObject({ behavior: 'deny' })
  expect(await team.check(tool, input, { as: 'coder' })).toMatchObject({ behavior: 'allow' })
})
