import { expect, test } from 'vitest'
import { summary } from './summary.js'

const usage = (steps) => ({ steps, inputTokens: steps * 100, cachedInputTokens: 0, outputTokens: steps * 10 })
const summaryOf = (steps) =>
  summary({ status: 'done', text: '', denied: [], usage: usage(steps), members: [{ name: 'lead', usage: usage(2) }] })

test('the rows add up to the total, though members were removed', () => {
  expect(summaryOf(5)).toMatch(/lead +2 +200.*\n\(removed\) +3 +300 +0 +30.*\ntotal +5/)
  expect(summaryOf(2)).not.toContain('removed')
})
