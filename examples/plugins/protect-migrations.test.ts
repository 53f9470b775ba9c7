import { call, testTeam } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { protectMigrations } from './protect-migrations.js'

const write = { file_path: 'db/migrations/2.sql', content: 'drop table users' }

test('migrations need a person', async () => {
  const team = await testTeam({ mode: 'acceptEdits', plugins: [protectMigrations()] })

  expect(await team.check('Write', write)).toMatchObject({ behavior: 'ask', decidedBy: 'protect-migrations' })
})

test.each([
  ['cat db/migrations/1.sql', 'allow'],
  ['echo x > db/migrations/1.sql', 'ask'],
  ['sed -i s/a/b/ db/migrations/1.sql', 'ask'],
])('%s: %s', async (command, behavior) => {
  const team = await testTeam({ mode: 'bypassPermissions', plugins: [protectMigrations()] })

  expect(await team.check('Bash', { command })).toMatchObject({ behavior })
})

test('the model hears why a person said no', async () => {
  const team = await testTeam({
    plugins: [protectMigrations()],
    scripts: { lead: [call('Write', write)] },
    approver: () => ({ approved: false, reason: 'Not on a Friday.' }),
  })

  await team.run('Tidy the schema')

  expect(team.read(write.file_path)).toBeUndefined()
  expect(team.model.told('lead')).toContain('Not on a Friday.')
})
