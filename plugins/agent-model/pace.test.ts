import { expect, test } from 'vitest'
import { pace } from './pace.js'

test('a crowd goes through in order, and the event loop turns before most of it has', async () => {
  const through: number[] = []
  const crowd = Array.from({ length: 100 }, async (_, n) => {
    await pace()
    through.push(n)
  })
  await new Promise(setImmediate)

  expect(through.length).toBeLessThan(20)
  await Promise.all(crowd)
  expect(through).toEqual([...crowd.keys()])
})
