import { expect, test } from 'vitest'
import { permissionRules } from '../plugins/index.js'
import { call, testTeam } from './index.js'

test('an answer that is not offered fails the run, and says why', async () => {
  const team = await testTeam({
    plugins: [permissionRules({ ask: ['Bash(npm publish)'] })],
    scripts: { lead: [call('Bash', { command: 'npm publish' })] },
    approver: () => ({ approved: true, always: true }),
  })

  expect(await team.run('Go')).toMatchObject({ status: 'failed', reason: expect.stringContaining('is not offered') })
  expect(team.ran).toEqual([])
})
