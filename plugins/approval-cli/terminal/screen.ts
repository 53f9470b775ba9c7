import { emitKeypressEvents, type Key } from 'node:readline'
import type { Row } from './spans.js'
import { painted } from './style.js'

// The other screen, no wrapping at the margin, and marks around a paste.
const ENTER = '\x1b[?1049h\x1b[?7l\x1b[?2004h'
const LEAVE = '\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l'

interface Listeners {
  key(text: string | undefined, key: Key): void
  resize(): void
  /** What something else in this process tried to print. */
  output(text: string): void
  /** The terminal has gone. */
  hangUp(): void
}

export interface Screen {
  /** Writes only the rows that changed. The cursor goes to that column of the row before the last. */
  paint(rows: Row[], cursor: number): void
  bell(): void
  close(): void
}

/** Takes over the terminal. Nothing else writes to it until it is closed. */
export function openScreen({ key, resize, output, hangUp }: Listeners): Screen {
  const { stdin, stdout, stderr } = process
  const write = stdout.write.bind(stdout)
  const depth = stdout.getColorDepth()
  let written: string[] = []
  // Most rows outlive a key, and many a frame.
  let known = new WeakMap<Row, string>()
  let writtenCursor = -1
  const onResize = (): void => {
    written = []
    known = new WeakMap()
    resize()
  }

  function lineOf(row: Row): string {
    const line = known.get(row) ?? painted(row, stdout.columns, depth)
    known.set(row, line)
    return line
  }

  const restores = [stdout, stderr]
    .filter((stream) => stream.isTTY)
    .map((stream) => {
      const own = stream.write
      stream.write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
        output(Buffer.from(chunk).toString())
        for (const done of rest) if (typeof done === 'function') done()
        return true
      }
      return () => void (stream.write = own)
    })

  function close(): void {
    process.off('exit', close)
    stdout.off('resize', onResize)
    stdin.off('keypress', key).off('end', hangUp)
    stdin.setRawMode(false).pause()
    for (const restore of restores) restore()
    write(LEAVE)
  }

  emitKeypressEvents(stdin, { escapeCodeTimeout: 50 } as never)
  stdin.setRawMode(true).on('keypress', key).on('end', hangUp).on('error', hangUp).resume()
  stdout.on('resize', onResize)
  process.on('exit', close)
  write(ENTER)

  return {
    paint(rows, cursor) {
      const lines = rows.map(lineOf)
      const changes = lines.map((line, index) => (line === written[index] ? '' : `\x1b[${index + 1};1H\x1b[2K${line}`))
      if (cursor === writtenCursor && !changes.some(Boolean)) return
      write(`\x1b[?25l${changes.join('')}\x1b[${rows.length - 1};${cursor + 1}H\x1b[?25h`)
      written = lines
      writtenCursor = cursor
    },
    bell: () => void write('\x07'),
    close,
  }
}
