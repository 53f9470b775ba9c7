import { call, testTeam } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { twoPeople } from './two-people.js'

const file_path = 'db/migrations/2.sql'

async function ask() {
  const scripts = { lead: [call('Write', { file_path, content: 'x' })] }
  const team = await testTeam({ mode: 'bypassPermissions', plugins: [twoPeople({ via: 'library' })], scripts })
  const asked = new Promise<string>((resolve) => team.approvals.watch(({ id }) => resolve(id)))
  const run = team.run('Go', { approvals: 'wait' })
  const id = await asked
  return { team, run, answer: (by: string, more = {}) => team.approvals.answer(id, { approved: true, by, ...more }) }
}

test('one person is not enough, twice or with "always"', async () => {
  const { team, run, answer } = await ask()

  await expect(answer('ann', { always: true })).rejects.toThrow('not offered')
  expect((await answer('ann')).status).toBe('pending')
  expect((await answer('Ann')).status).toBe('pending')
  await expect(answer('bo', { always: true })).rejects.toThrow('not offered')
  expect((await answer('bo')).status).toBe('approved')
  await run

  expect(team.read(file_path)).toBe('x')
})

test('one rejection is enough', async () => {
  const { team, run, answer } = await ask()

  await answer('ann')
  await answer('bo', { approved: false })
  await run

  expect(team.read(file_path)).toBeUndefined()
})
