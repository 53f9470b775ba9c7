import { expect, test } from 'vitest'
import { call, say, testTeam } from '../../testing/index.js'
import { budget, modelAgent } from '../index.js'

let n = 0
const busy = () => call('Glob', { pattern: `*.${n++}` })
const crowd = (size, more = {}) => Array.from({ length: size }, (_, index) => ({ name: `m${index}`, ...more }))
const warnings = (team) => team.events.flatMap((event) => (event.level === 'warning' ? event.text : [])).join()

test('steps that wait in the gate do not pass a limit, which stays spent until it is raised', async () => {
  const members = crowd(5, { prompt: 'Go' })
  const scripts = Object.fromEntries(members.map(({ name }) => [name, busy]))
  const team = await testTeam({
    members,
    scripts,
    maxConcurrentCalls: 1,
    plugins: [budget({ maxSteps: 3 }), modelAgent()],
  })
  expect(await team.run()).toMatchObject({ status: 'budget', usage: { steps: 3 } })
  expect(await (await team.restart()).run()).toMatchObject({ status: 'budget', usage: { steps: 3 } })
  expect((await (await team.restart({ plugins: [budget({ maxSteps: 99 })] })).run()).status).toBe('done')
})

test('a run that finishes at its limit is done', async () => {
  const team = await testTeam({ scripts: { lead: [busy(), say('Done')] }, plugins: [budget({ maxSteps: 2 })] })
  expect((await team.run('Go')).status).toBe('done')
})

test('a member at its own limit stops the team, and is named', async () => {
  const plugins = [budget({ perMember: { maxSteps: 2 } })]
  const team = await testTeam({ members: crowd(1, { prompt: 'Go' }), scripts: { m0: busy }, plugins })
  expect((await team.run()).reason).toBe('m0 has used 2 of 2 steps (perMember.maxSteps).')
})

test('minutes stop a call that hangs, and survive resume', async () => {
  const team = await testTeam({
    scripts: { lead: () => new Promise(() => {}) },
    plugins: [budget({ maxMinutes: 0.005 })],
  })
  expect((await team.run('Go')).status).toBe('budget')
  const next = await team.restart()
  expect((await next.run()).status).toBe('budget')
  expect(next.model.requests('lead')).toEqual([])
})

test('a cost limit refuses an unpriced member', async () => {
  const team = await testTeam({ plugins: [budget({ maxCostUsd: 1 })] })
  await expect(team.run('Go')).rejects.toThrow('maxCostUsd needs the price')
})

test('the lead spawns no more than maxSpawns', async () => {
  const lead = ['a', 'b'].map((name) => call('SpawnTeammate', { name, prompt: 'Go' }))
  const team = await testTeam({ scripts: { lead }, plugins: [budget({ maxSpawns: 1 })] })
  expect((await team.run('Go')).members).toHaveLength(2)
  expect(team.model.results('lead')[1]).toContain('maxSpawns')
})

test('a repeated call ends the turn', async () => {
  const team = await testTeam({ scripts: { lead: () => call('Glob', { pattern: '*' }) } })
  expect((await team.run('Go')).status).toBe('stalled')
  expect(warnings(team)).toContain('same Glob call 10 times')
})

test('an exchange with the lead is broken off, and does not start again', async () => {
  const mail = (to) => () => call('SendMessage', { to, text: `Thanks ${n++}` })
  const team = await testTeam({ members: crowd(1), scripts: { lead: mail('m0'), m0: mail('team-lead') } })
  expect((await team.run('Go')).status).toBe('stalled')
  expect(warnings(team)).toContain('maxExchanges')
})

test('mail to many members is no loop', async () => {
  const members = crowd(60)
  const lead = members.map(({ name }) => call('SendMessage', { to: name, text: 'Go' }))
  const team = await testTeam({ members, scripts: { lead } })
  expect((await team.run('Go')).status).toBe('done')
})
