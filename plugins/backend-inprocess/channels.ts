import type { Channel } from '../../core/index.js'

/** Calls `deliver` in the context of the end that receives. */
type Enter = (deliver: () => void) => void

const CLOSE = Symbol('close')

/** Two joined channel ends. Delivery is never inside the sender's call, just as it would not be between processes. */
export function linkedChannels(enterFirst: Enter, enterSecond: Enter): [Channel, Channel] {
  const [first, second] = [mailbox(enterFirst), mailbox(enterSecond)]
  let isOpen = true
  const end = (own: Mailbox, other: Mailbox): Channel => ({
    local: true,
    send: (frame) => void (isOpen && other.put(frame)),
    listen: own.listen,
    close() {
      if (!isOpen) return
      isOpen = false
      own.put(CLOSE)
      other.put(CLOSE)
    },
  })
  return [end(first, second), end(second, first)]
}

interface Mailbox extends Pick<Channel, 'listen'> {
  put(frame: unknown): void
}

function mailbox(enter: Enter): Mailbox {
  const early: unknown[] = []
  let receive: ((frame: unknown) => void) | undefined
  function put(frame: unknown): void {
    if (receive) void Promise.resolve().then(() => enter(() => receive?.(frame)))
    else early.push(frame)
  }
  return {
    put,
    listen(onFrame, onClose) {
      receive = (frame) => (frame === CLOSE ? onClose() : onFrame(frame))
      for (const frame of early.splice(0)) put(frame)
    },
  }
}
