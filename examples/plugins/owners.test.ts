import { call, testTeam } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { owners } from './owners.js'

const plugins = [owners({ 'src/billing': ['ann'] }, { via: 'library' })]
const write = (file_path: string) => ({ file_path, content: 'x' })

test('owned paths are asked in any mode, and their neighbours are not', async () => {
  const team = await testTeam({ mode: 'bypassPermissions', plugins })

  expect(await team.check('Write', write('lib/../src/billing/a'))).toMatchObject({ behavior: 'ask' })
  expect(await team.check('Write', write('src/billing-notes'))).toMatchObject({ behavior: 'allow' })
  expect(await team.check('Read', { file_path: 'src/billing/a' })).toMatchObject({ behavior: 'allow' })
  expect(await team.check('Bash', { command: 'cat src/billing/a' })).toMatchObject({ behavior: 'allow' })
  expect(await team.check('Bash', { command: 'rm -r src/billing' })).toMatchObject({ behavior: 'ask' })
})

test('only an owner can approve', async () => {
  const team = await testTeam({ plugins, scripts: { lead: [call('Write', write('src/billing/a'))] } })
  const asked = new Promise<string>((resolve) => team.approvals.watch(({ id }) => resolve(id)))
  const run = team.run('Go', { approvals: 'wait' })

  await expect(team.approvals.answer(await asked, { approved: true, by: 'bo' })).rejects.toThrow('Only ann')
  await team.approvals.answer(await asked, { approved: true, by: 'ann' })
  await run

  expect(team.read('src/billing/a')).toBe('x')
})

test("an owner's name counts only by the trusted way", async () => {
  const scripts = { lead: [call('Write', write('src/billing/a'))] }
  const team = await testTeam({ plugins: [owners({ 'src/billing': ['ann'] })], scripts })
  const asked = new Promise<string>((resolve) => team.approvals.watch(({ id }) => resolve(id)))
  const run = team.run('Go', { approvals: 'wait' })

  const posing = { approved: true, by: 'ann', via: 'chat-webhook' }
  await expect(team.approvals.answer(await asked, posing)).rejects.toThrow('through chat-webhook')
  await team.approvals.answer(await asked, { approved: false, by: 'bo' })
  await run

  expect(team.read('src/billing/a')).toBeUndefined()
})
