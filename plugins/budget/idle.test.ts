import { expect, onTestFinished, test, vi } from 'vitest'
import { say, testTeam } from '../../testing/index.js'
import { budget } from '../index.js'

test('a quiet team uses no minutes, and the clock goes on when it works again', async () => {
  const real = performance.now.bind(performance)
  let skipped = 0
  const spy = vi.spyOn(performance, 'now').mockImplementation(() => real() + skipped)
  onTestFinished(() => spy.mockRestore())
  const minutes = () => team.status.read().sections.Budget.data.spent.maxMinutes
  // In steps, since the clock takes one long gap for sleep.
  function pass(count) {
    for (let second = 0; second < count * 60; second++) {
      skipped += 1000
      minutes()
    }
  }
  const work = (count) => () => {
    pass(count)
    return say('Done')
  }
  const team = await testTeam({ scripts: { lead: [work(4), work(4), work(4)] }, plugins: [budget({ maxMinutes: 10 })] })
  const quiets = () => team.events.filter(({ type }) => type === 'quiet').length
  const run = team.run('Go', { stay: true })

  for (const round of [1, 2, 3]) {
    await expect.poll(quiets).toBe(round)
    pass(30)
    expect(Math.floor(minutes())).toBe(4 * round)
    await team.send({ from: 'user', to: 'team-lead', text: 'More' })
  }
  expect(await run).toMatchObject({ status: 'budget', reason: expect.stringContaining('maxMinutes') })
})
