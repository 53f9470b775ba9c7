import { expect, test } from 'vitest'
import { toolsFor } from './tools.js'

test('a model is shown the bounds that it could meet, and no others', () => {
  const properties = {
    subject: { type: 'string', maxLength: 300 },
    note: { type: 'string', maxLength: 20_000 },
    maxItems: { type: 'integer', minimum: 0, maximum: Number.MAX_SAFE_INTEGER },
  }

  const [{ inputSchema }] = toolsFor({ provider: 'any' }, [{ name: 'Note', inputSchema: { properties } }])

  expect(inputSchema.properties).toEqual({
    subject: properties.subject,
    note: { type: 'string' },
    maxItems: { type: 'integer', minimum: 0 },
  })
})
