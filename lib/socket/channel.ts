import type { Socket } from 'node:net'
import type { Channel } from '../../core/index.js'

// How long a peer gets to read what was sent before a close.
const FLUSH_MS = 5000

/** One JSON value a line. A line that is not JSON closes the channel. */
export function socketChannel(socket: Socket): Channel {
  // 'close' follows every error.
  socket.on('error', () => {}).setEncoding('utf8')
  const closed = new Promise((resolve) => (socket.closed ? resolve(undefined) : socket.once('close', resolve)))
  return {
    send: (frame) => void (socket.writable && socket.write(`${JSON.stringify(frame)}\n`)),
    listen(onFrame, onClose) {
      let unfinished = ''
      socket.on('data', (chunk: string) => {
        const lines = chunk.split('\n')
        lines[0] = unfinished + lines[0]
        unfinished = lines.pop() ?? ''
        for (const line of lines) {
          let frame: unknown
          try {
            frame = JSON.parse(line)
          } catch {
            return void socket.destroy()
          }
          onFrame(frame)
        }
      })
      void closed.then(onClose)
    },
    close() {
      socket.destroySoon()
      setTimeout(() => socket.destroy(), FLUSH_MS).unref()
    },
  }
}
