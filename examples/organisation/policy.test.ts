import { permissionRules } from 'swarmup/plugins'
import { call, testTeam } from 'swarmup/testing'
import { expect, test } from 'vitest'
import policy from './policy.js'

// A cap in dollars needs a price for the scripted model.
const price = { input: 3, output: 15 }

test("a repo's allow rule does not let a push through", async () => {
  const team = await testTeam({
    policy,
    price,
    plugins: [permissionRules({ allow: ['Bash(git:*)'] })],
    scripts: { lead: [call('Bash', { command: 'git push' })] },
  })

  await team.run('Ship it')

  expect(team.ran).toEqual([])
  expect(team.model.told('lead')).toContain('Bash(git push:*)')
})

test('a migration needs a person, and other edits do not', async () => {
  const team = await testTeam({ policy, price, mode: 'acceptEdits' })
  const write = (file_path: string) => team.check('Write', { file_path, content: '' })

  expect(await write('db/migrations/2.sql')).toMatchObject({ behavior: 'ask' })
  expect(await write('src/app.ts')).toMatchObject({ behavior: 'allow' })
})

test.each([
  [{ mode: 'bypassPermissions' }, 'not allowed here'],
  [{ model: 'openrouter/qwen/qwen3-coder', env: { OPENROUTER_API_KEY: 'unused' } }, 'not an approved provider'],
] as const)('a team with %j does not start', async (config, why) => {
  await expect(testTeam({ policy, price, ...config }).then((team) => team.run('Go'))).rejects.toThrow(why)
})
