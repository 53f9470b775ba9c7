import { expect, test } from 'vitest'
import { feedItem } from './index.js'

test('a key that a cut would halve is redacted first', () => {
  const event = {
    type: 'tool_start',
    member: 'ann',
    toolName: 'Bash',
    description: `${'x'.repeat(590)}sk-made-up-key-0123`,
  }

  expect(feedItem(event, (text) => text.replace('sk-made-up-key-0123', '[key]')).text).toMatch(/x\[key\]$/)
})
