import { PassThrough } from 'node:stream'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { socketChannel } from './channel.js'

function receive(chunks) {
  const stream = new PassThrough()
  const frames = []
  const closed = new Promise((resolve) =>
    socketChannel(stream as never).listen(
      (frame) => frames.push(frame),
      () => resolve(frames),
    ),
  )
  for (const chunk of chunks) stream.write(chunk)
  stream.end()
  return closed
}

test('frames arrive whole and in order, however the bytes are split', () =>
  fc.assert(
    fc.asyncProperty(fc.array(fc.string({ unit: 'binary' })), fc.integer({ min: 1, max: 20 }), async (texts, size) => {
      const bytes = Buffer.from(texts.map((text) => `${JSON.stringify(text)}\n`).join(''))
      const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, n) =>
        bytes.subarray(n * size, (n + 1) * size),
      )
      expect(await receive(chunks)).toEqual(texts)
    }),
    { seed: 1 },
  ))

test('nothing is delivered after a line that is not JSON', async () => {
  expect(await receive(['1\nnonsense\n2\n', '3\n'])).toEqual([1])
})
