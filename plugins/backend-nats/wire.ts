import { StringDecoder } from 'node:string_decoder'
import type { Broker } from './broker.js'

const ID_BYTES = 36
const HEAD_BYTES = ID_BYTES + 6

/** Lines in order, each once, of any length, for as long as a node and a host keep in touch. */
export interface Wire {
  send(line: string): void
  /** Takes a piece whose `wireOf` is this wire. */
  receive(piece: Buffer): void
  /** Resolves when all that was sent is stored. */
  flushed(): Promise<void>
  /** Nothing more is sent or delivered. */
  cut(): void
}

export const wireOf = (piece: Buffer): string => piece.toString('latin1', 0, ID_BYTES)

/** Pieces are numbered, since JetStream may deliver one again, and then after those that followed it. */
export function createWire(
  broker: Pick<Broker, 'post' | 'largestPiece'>,
  id: string,
  to: string,
  onLine: (line: string) => void,
): Wire {
  const life = new AbortController()
  const early = new Map<number, Buffer>()
  const decoder = new StringDecoder()
  let [sent, received] = [0, 0]
  let unsent = ''
  let unfinished = ''
  let sending: Promise<void> | undefined

  /** Whatever is sent while a piece is on its way goes together in the next. */
  async function flush(): Promise<void> {
    await new Promise(setImmediate)
    while (unsent) {
      const bytes = Buffer.from(unsent)
      unsent = ''
      for (let start = 0; start < bytes.length; start += broker.largestPiece) {
        const head = Buffer.alloc(HEAD_BYTES, id)
        head.writeUIntBE(sent++, ID_BYTES, 6)
        await broker.post(to, Buffer.concat([head, bytes.subarray(start, start + broker.largestPiece)]), life.signal)
      }
    }
    sending = undefined
  }

  return {
    send(line) {
      if (life.signal.aborted) return
      unsent += `${line}\n`
      sending ??= flush()
    },
    receive(piece) {
      const number = piece.readUIntBE(ID_BYTES, 6)
      if (number >= received) early.set(number, piece.subarray(HEAD_BYTES))
      for (let next; (next = early.get(received));) {
        early.delete(received++)
        const [first, ...others] = decoder.write(next).split('\n')
        const lines = [unfinished + first, ...others]
        unfinished = lines.pop() ?? ''
        for (const line of lines) if (!life.signal.aborted) onLine(line)
      }
    },
    flushed: async () => sending,
    cut: () => life.abort(),
  }
}
