import { expect, test } from 'vitest'
import * as z from 'zod'
import { call, testTeam } from '../../testing/index.js'

async function run(result) {
  let n = 0
  const tool = (swarm) => swarm.hooks.onEvent.tap('count', (event) => void (event.type === 'tool_end' && n++))
  const team = await testTeam({
    mode: 'bypassPermissions',
    commands: { check: () => result(n) },
    scripts: { lead: Array.from({ length: 12 }, () => call('Bash', { command: 'check' })) },
    plugins: [{ name: 'count', apply: tool }],
  })
  await team.run('Go')
  return team.model.results('lead').length
}

test('a result that is saved to a new file each time is still the same result', async () => {
  expect(await run(() => 'FAIL\n'.repeat(20_000))).toBeLessThanOrEqual(10)
})

test('long results that differ are no repeat', async () => {
  expect(await run((n) => `FAIL ${n}.log\n`.repeat(20_000))).toBe(12)
})

test('a background command that names a new log each time is a repeat', async () => {
  const serve = (swarm) =>
    swarm.tools.add({
      name: 'Serve',
      description: 'Starts a server',
      input: z.object({}),
      side: 'runtime',
      run: async (_, { exec }) => `See ${(await exec({ argv: ['bash', '-c', 'serve'], background: true })).logPath}`,
    })
  const team = await testTeam({
    mode: 'bypassPermissions',
    commands: { serve: 'Listening' },
    scripts: { lead: Array.from({ length: 12 }, () => call('Serve', {})) },
    plugins: [{ name: 'serve', apply: serve }],
  })
  expect((await team.run('Go')).status).toBe('stalled')
  expect(new Set(team.model.results('lead')).size).toBeGreaterThan(1)
})
