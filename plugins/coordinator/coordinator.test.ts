import { expect, test } from 'vitest'
import { call, say, testTeam } from '../../testing/index.js'
import { budget, coordinator } from '../index.js'

const spawn = (name = 'w') => call('SpawnWorker', { name, prompt: 'Go' })
const notifications = (team) =>
  team.events.flatMap(({ message }) => (message?.type === 'task_notification' ? message.text : []))

test.each([
  ['finishes', [say('RESULT')], 'RESULT'],
  ['has mailed the lead', [call('SendMessage', { to: 'lead', text: 'Hi' }), say('RESULT')], 'RESULT'],
  ['fails', () => Promise.reject(new Error('BROKEN')), 'BROKEN'],
  ['is cut short', () => call('Glob', { pattern: '*' }), 'same Glob call'],
  ['leaves', [call('RequestShutdown', {})], 'asked to leave'],
])('a worker that %s answers once, and is removed', async (_, w, text) => {
  const team = await testTeam({ plugins: [coordinator()], scripts: { lead: [spawn()], w } })
  expect((await team.run('Go')).members.map(({ name }) => name)).toEqual(['team-lead'])
  expect(notifications(team)).toEqual([expect.stringContaining(text)])
})

test('a worker is still one after a resume', async () => {
  let n = 0
  const w = () => call('Glob', { pattern: `*.${n++}` })
  const plugins = [coordinator(), budget({ perMember: { maxSteps: 4 } })]
  const team = await testTeam({ plugins, scripts: { lead: [spawn()], w } })
  expect((await team.run('Go')).status).toBe('budget')
  const next = await team.restart({ plugins: [coordinator()], scripts: { w: [say('RESULT')] } })
  expect((await next.run()).members).toHaveLength(1)
  expect([...notifications(team), ...notifications(next)]).toEqual(['RESULT'])
})

test('workers count towards maxSpawns', async () => {
  const plugins = [coordinator(), budget({ maxSpawns: 1 })]
  const team = await testTeam({ plugins, scripts: { lead: [spawn('a'), spawn('b')] } })
  await team.run('Go')
  expect(team.model.results('lead')[1]).toContain('maxSpawns')
})
