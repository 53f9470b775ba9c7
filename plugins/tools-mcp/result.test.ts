import { expect, test } from 'vitest'
import { callResult, toResult } from './result.js'

const textOf = (texts, structuredContent) =>
  toResult(callResult.parse({ content: texts.map((text) => ({ type: 'text', text })), structuredContent })).text

test('structured data is added to a summary, without a second copy of a long text', () => {
  const long = 'word '.repeat(100)
  expect(textOf(['Found 1 ticket.'], { ids: [1] })).toBe('Found 1 ticket.\n{"ids":[1]}')
  expect(textOf([long], { body: long, next: 2 })).toBe(`${long}\n{"body":"[as above]","next":2}`)
})

test.each([
  [['{\n  "b": 2,\n  "a": 1\n}'], { a: 1, b: 2 }],
  [['Done: {"a":1}'], { a: 1 }],
  [['hello'], { content: 'hello' }],
  [['{"id": 1}', '{"id": 2}'], { result: [{ id: 1 }, { id: 2 }] }],
])('%j already holds %j', (texts, data) => expect(textOf(texts, data)).toBe(texts.join('\n')))
