import { createGoogleGenerativeAI } from '@ai-sdk/google'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { portableSchema } from './input-schema.js'

/** The parameters that Google's own package sends. It throws on a schema that it can't convert. */
async function sentToGemini(schema) {
  let body
  async function fetch(_, init) {
    body = JSON.parse(init.body)
    return new Response('')
  }
  await createGoogleGenerativeAI({ apiKey: 'made-up-key', fetch })('any').doStream({
    prompt: [{ role: 'user', content: [{ type: 'text', text: 'Go' }] }],
    tools: [{ type: 'function', name: 'tool', inputSchema: portableSchema(schema) }],
  })
  const [declaration] = body.tools[0].functionDeclarations
  expect(declaration).not.toHaveProperty('parametersJsonSchema')
  return declaration.parameters
}

const text = { type: 'string' }

test.each([
  ['a sibling', '#/properties/from'],
  ['a choice', '#/properties/either/anyOf/0'],
  ['a name with escapes', '#/$defs/a~1b%20c'],
  ['a reference', '#/$defs/alias'],
])('a reference to %s is written out', async (_, $ref) => {
  const { properties } = await sentToGemini({
    properties: { from: text, either: { anyOf: [text, { type: 'number' }] }, to: { $ref, description: 'To' } },
    $defs: { 'a/b c': text, alias: { $ref: '#/properties/from' } },
  })

  expect(properties.to).toEqual({ type: 'string', description: 'To' })
})

test('a schema that holds itself is shown once', async () => {
  const node = { type: 'object', properties: { name: text, next: { $ref: '#/$defs/node' } } }
  const { properties } = await sentToGemini({ properties: { tree: { $ref: '#/$defs/node' } }, $defs: { node } })

  expect(properties.tree).toEqual({ type: 'object', properties: { name: text, next: { type: 'object' } } })
})

test('references that multiply are cut at a depth', async () => {
  const level = (n) => ({
    type: 'object',
    properties: Object.fromEntries([...'abcd'].map((key) => [key, { $ref: `#/$defs/${n + 1}` }])),
  })
  const $defs = Object.fromEntries(Array.from({ length: 40 }, (_, n) => [n, level(n)]))

  expect(await sentToGemini({ ...level(0), $defs })).toHaveProperty('properties.d.properties.d.type', 'object')
})

test('mixed values are told in words, and plain ones stay', async () => {
  const { properties } = await sentToGemini({
    properties: { size: { enum: ['auto', 1], description: 'Size.' }, mode: { type: 'string', enum: ['a', 'b'] } },
  })

  expect(properties).toEqual({
    size: { description: 'Size. One of: "auto", 1.', anyOf: [text, { type: 'number' }] },
    mode: { type: 'string', enum: ['a', 'b'] },
  })
})

test('any schema becomes one that Gemini takes', async () => {
  const type = fc.constantFrom('string', 'integer', 'number', 'boolean', 'array', 'object', 'null', 'any')
  const value = fc.constantFrom('a', '', 1, 1.5, true, null, [], { a: 1 })
  const { schema } = fc.letrec((tie) => {
    const inner = fc.oneof({ maxDepth: 3 }, fc.constantFrom({}, text, true, null), tie('schema'))
    const list = fc.array(inner, { maxLength: 2 })
    const named = fc.dictionary(fc.constantFrom('a', 'b'), inner, { maxKeys: 2 })
    const keywords = {
      type: fc.oneof(type, fc.array(type, { maxLength: 3 })),
      enum: fc.array(value, { maxLength: 3 }),
      const: value,
      $ref: fc.constantFrom('#', '#/properties/a', '#/$defs/a', '#/$defs/%', '#name', 'other.json#/a'),
      required: fc.constantFrom(true, ['a'], ['missing']),
      items: fc.oneof(inner, list),
      properties: named,
      $defs: named,
      anyOf: list,
      allOf: list,
    }
    return { schema: fc.record(keywords, { requiredKeys: [] }) }
  })
  function check({ type, items, properties = {}, required = [], anyOf = [], allOf = [], enum: values = [] }) {
    expect(type).not.toBe('any')
    if (type === 'array') expect(items).toBeDefined()
    expect(values).not.toContain('')
    expect(Object.keys(properties)).toEqual(expect.arrayContaining(required))
    for (const each of [items ?? [], Object.values(properties), anyOf, allOf].flat()) check(each)
  }

  await fc.assert(
    fc.asyncProperty(schema, async (each) => check((await sentToGemini(each)) ?? {})),
    { seed: 1, numRuns: 150 },
  )
})
