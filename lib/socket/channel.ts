import type { Socket } from 'node:net'
import type { Readable, Writable } from 'node:stream'
import type { Channel } from '../../core/index.js'

// How long a peer gets to read what was sent before a close.
const FLUSH_MS = 5000

export const socketChannel = (socket: Socket): Channel => streamChannel(socket, socket)

/** One JSON value a line. A line that is not JSON closes the channel. */
export function streamChannel(input: Readable, output: Writable): Channel {
  // 'close' follows every error.
  output.on('error', () => {})
  input.on('error', () => {}).setEncoding('utf8')
  const closed = new Promise((resolve) => (input.closed ? resolve(undefined) : input.once('close', resolve)))
  return {
    send: (frame) => void (output.writable && output.write(`${JSON.stringify(frame)}\n`)),
    listen(onFrame, onClose) {
      let unfinished = ''
      input.on('data', (chunk: string) => {
        const lines = chunk.split('\n')
        lines[0] = unfinished + lines[0]
        unfinished = lines.pop() ?? ''
        for (const line of lines) {
          let frame: unknown
          try {
            frame = JSON.parse(line)
          } catch {
            return void input.destroy()
          }
          onFrame(frame)
        }
      })
      void closed.then(onClose)
    },
    close() {
      output.end(() => input.destroy())
      setTimeout(() => input.destroy(), FLUSH_MS).unref()
    },
  }
}
