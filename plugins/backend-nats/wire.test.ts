import fc from 'fast-check'
import { expect, test } from 'vitest'
import { mismatch } from './protocol.js'
import { createSeal } from './seal.js'
import { createWire } from './wire.js'

const ID = '0'.repeat(36)

test('lines arrive once and in order, however their pieces are cut, repeated and shuffled', async () => {
  const lines = fc.array(fc.string({ unit: fc.constantFrom('a', 'é', '長', '🐝') }), { minLength: 1 })
  await fc.assert(
    fc.asyncProperty(
      lines,
      fc.integer({ min: 1, max: 9 }),
      fc.infiniteStream(fc.nat()),
      async (sent, largestPiece, ranks) => {
        const pieces = []
        const received = []
        const broker = { largestPiece, post: async (_, piece) => void pieces.push(piece) }
        const sender = createWire(broker, ID, 'far', () => {})
        const receiver = createWire(broker, ID, 'near', (line) => received.push(line))
        for (const line of sent) sender.send(line)
        await sender.flushed()
        const shuffled = [...pieces, ...pieces]
          .map((piece) => [ranks.next().value, piece])
          .toSorted(([a], [b]) => a - b)
        for (const [, piece] of shuffled) receiver.receive(piece)
        expect(received).toEqual(sent)
      },
    ),
    { seed: 1 },
  )
})

test('a message opens only whole, under its own key and subject', () => {
  const { seal, open } = createSeal('one key')
  const sealed = seal('here', Buffer.from('text'))

  expect(open('here', sealed).toString()).toBe('text')
  expect([
    open('there', sealed),
    open('here', sealed.subarray(0, -1)),
    createSeal('another').open('here', sealed),
  ]).toEqual([undefined, undefined, undefined])
})

test('a node of another version is told which to install', () => {
  const host = { version: '0.2.0', project: 'p', plugins: '' }
  expect(mismatch(host, { ...host, version: '0.1.0' })).toMatch(/0\.1\.0.*0\.2\.0\. Install/)
})
