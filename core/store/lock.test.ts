import { memfs } from 'memfs'
import { expect, test } from 'vitest'
import { tryLock } from './lock.js'

const systemOf = (fs, identity) => ({ fs, identify: async () => identity }) as never

test('of many takers at once one wins, and the next wins after its release', async () => {
  const system = systemOf(memfs().fs, 'alive')

  const attempts = await Promise.all(Array.from({ length: 10 }, () => tryLock(system, '/lock')))

  const winners = attempts.filter(({ release }) => release)
  expect([winners.length, attempts.filter(({ heldBy }) => heldBy === process.pid).length]).toEqual([1, 9])
  winners[0].release()
  expect(await tryLock(system, '/lock')).toEqual({ release: expect.any(Function) })
})

test('a holder that died holds nothing, even if its pid is in use again', async () => {
  const { fs } = memfs()
  await tryLock(systemOf(fs, 'first'), '/lock')

  expect(await tryLock(systemOf(fs, 'second'), '/lock')).toEqual({ release: expect.any(Function) })
  expect(fs.readdirSync('/lock')).toEqual(['2'])
})
