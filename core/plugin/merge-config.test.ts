import { expect, test } from 'vitest'
import { mergeConfig } from './merge-config.js'

const modelOf = (modelId: string, more = {}) => ({ provider: 'p', modelId, doStream() {}, ...more })
const agent = async () => 'done'

test('members are merged by name, and neither input changes', () => {
  const base = {
    passEnv: ['A'],
    lead: { role: 'Leads' },
    members: [{ name: 'ann', role: 'Reviews', tools: ['Read', 'Bash'] }],
  }
  const local = {
    passEnv: ['A', 'B'],
    lead: { role: undefined, prompt: 'Go' },
    members: [{ name: 'bob' }, { name: 'Ann', tools: ['Read'] }],
  }
  const before = structuredClone([base, local])
  expect(mergeConfig(base, local)).toEqual({
    passEnv: ['A', 'B'],
    lead: { role: 'Leads', prompt: 'Go' },
    members: [{ name: 'Ann', role: 'Reviews', tools: ['Read'] }, { name: 'bob' }],
  })
  expect([base, local]).toEqual(before)
})

test('a model or an agent is taken whole, without the price of the one that it replaces', () => {
  const model = modelOf('b')
  const merged = mergeConfig(
    { model: modelOf('a', { extra: 1 }), price: { input: 0, output: 0 }, members: [{ name: 'ann', model: 'p/a' }] },
    { model, members: [{ name: 'ann', agent }] },
  )
  expect(merged.model).toBe(model)
  expect(merged).toEqual({ model, members: [{ name: 'ann', agent }] })
})

test('mistakes are not hidden', () => {
  expect(() => mergeConfig(undefined, {})).toThrow('first argument')
  const ann = { name: 'ann' }
  expect(mergeConfig({ members: [ann] }, { members: [ann, ann] }).members).toHaveLength(2)
})
