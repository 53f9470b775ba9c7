import { expect, test } from 'vitest'
import { addressOf } from './page/address.js'
import { catchUp, prepend } from './page/join-items.js'

test.each([
  ['@ALL: go\non', { to: 'all', text: 'go\non' }],
  ['  @coder, go', { to: 'Coder', text: 'go' }],
  ['@codr go', { to: undefined, named: 'codr' }],
  ['@types/node is old', { to: 'lead', text: '@types/node is old' }],
  ['ask @coder', { to: 'lead', text: 'ask @coder' }],
])('%j is addressed', (typed, expected) => {
  expect(addressOf(typed, 'lead', ['lead', 'Coder'])).toMatchObject(expected)
})

test.each([1, 2, 3, 4, 5])(
  'a history has no gap and no twin, however it grows and is paged (seed %i)',
  async (seed) => {
    const below = (limit) => (seed = (seed * 48_271) % 2_147_483_647) % limit
    const all = []
    const page = async (before = all.length) => ({
      items: all.slice(Math.max(0, before - 5), before),
      before: before > 5 ? before - 5 : undefined,
    })
    let held
    for (let round = 0; round < 40; round++) {
      if (all.length > 0) all.push({ ...all.pop(), result: round })
      for (let left = below(18); left > 0; left--) all.push({ key: String(all.length) })
      held = await catchUp(held, page)
      if (held.before !== undefined && below(4) === 0) held = prepend(await page(held.before), held)
      expect(held.items).toEqual(all.slice(held.before ?? 0))
    }
  },
)
