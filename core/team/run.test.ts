import { expect, test } from 'vitest'
import { modelAgent, sandbox } from '../../plugins/index.js'
import { say, testTeam } from '../../testing/index.js'

test('a signal stops the team, and the next host resumes it', async () => {
  const stop = new AbortController()
  const stall = () => new Promise<never>(() => stop.abort())
  const team = await testTeam({ scripts: { lead: [stall] } })
  expect((await team.run('Go', { signal: stop.signal })).status).toBe('stopped')

  const next = await team.restart({ scripts: { lead: [say('Finished.')] } })
  expect(await next.run()).toMatchObject({ status: 'done', text: 'Finished.' })
})

test('a signal that has already aborted calls no model, and keeps the goal', async () => {
  const team = await testTeam()
  expect(await team.run('Go', { signal: AbortSignal.abort() })).toMatchObject({
    status: 'stopped',
    usage: { steps: 0 },
  })

  const next = await team.restart({ scripts: { lead: [say('Finished.')] } })
  expect((await next.run()).text).toBe('Finished.')
})

test('the check decides the status, after one more turn for the lead', async () => {
  const passing = await testTeam({ commands: { 'npm test': 'ok' } })
  expect((await passing.run('Go', { check: 'npm test' })).status).toBe('done')
  expect(passing.ran).toEqual(['npm test'])

  const failing = await testTeam()
  expect(await failing.run('Go', { check: 'npm test' })).toMatchObject({
    status: 'failed',
    reason: expect.stringContaining('exit code 127'),
    usage: { steps: 2 },
  })
})

test.each([
  [{ approvals: 'yes' }, /approvals: .*"ask"\|"wait"\|"deny"/],
  [{ fresh: 'false' }, /fresh: .*boolean/],
  [{ singal: AbortSignal.abort() }, /Did you mean "signal"/],
  [{ signal: new AbortController() }, /signal: Expected an AbortSignal/],
  [{ check: ' ' }, /check: Expected a command/],
])('run refuses %j, and the team can still run', async (options, error) => {
  const team = await testTeam()
  await expect(team.run('Go', options as never)).rejects.toThrow(error)
  expect(team.fs.existsSync('/swarm')).toBe(false)
  expect((await team.run('Go')).status).toBe('done')
})

test('options in the place of the goal are refused', async () => {
  await expect((await testTeam()).run({ stay: true } as never)).rejects.toThrow('run(undefined, options)')
})

test.each([modelAgent, sandbox])('a second %o is a config error', async (plugin) => {
  await expect(testTeam({ plugins: [plugin(), plugin()] })).rejects.toThrow(`${plugin.name}() is listed twice`)
})
