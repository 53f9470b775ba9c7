import { expect, test } from 'vitest'
import * as z from 'zod'
import { testTeam } from '../../testing/index.js'

test('a store refuses an entry that it could not read back, and keeps what it had', async () => {
  const team = await testTeam()
  team.hooks.onStart.tap('scores', () => {
    const scores = team.store('scores', z.object({ mean: z.number() }))
    scores.append({ mean: 1 })
    expect(() => scores.append({ mean: NaN })).toThrow(/swarm\.store\("scores"\).*mean/)
    expect(() => scores.replace([{ mean: 2 }, { mean: Infinity }])).toThrow(/mean/)
    expect([...scores.read()]).toEqual([{ mean: 1 }])
  })

  expect((await team.run('Go')).status).toBe('done')
  expect.assertions(4)
})
