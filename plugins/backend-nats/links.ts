import type { Channel, Swarm } from '../../core/index.js'
import type { Broker } from './broker.js'
import { wireMessage, type WireMessage } from './protocol.js'
import { createWire, type Wire } from './wire.js'

export interface Links extends Omit<Wire, 'send'> {
  send(message: WireMessage): void
  channel(link: number): Channel
  /** Closes every channel at this end. */
  closeAll(): void
}

/** Carries many members' channels on one wire. `onMessage` sees every message first, and may cut the wire. */
export function createLinks(
  { secrets }: Swarm,
  broker: Broker,
  ends: { wire: string; to: string },
  onMessage: (message: WireMessage) => void,
): Links {
  const open = new Map<number, { onFrame(frame: unknown): void; onClose(): void }>()
  const wire = createWire(broker, ends.wire, ends.to, (line) => {
    const message = wireMessage.safeParse(JSON.parse(line)).data
    if (!message) return
    onMessage(message)
    if (message.type === 'frame') open.get(message.link)?.onFrame(message.frame)
    if (message.type === 'close' || message.type === 'closed') close(message.link)
  })
  const send = (message: WireMessage): void => wire.send(secrets.redactKeys(JSON.stringify(message)))

  function close(link: number): boolean {
    const end = open.get(link)
    open.delete(link)
    end?.onClose()
    return end !== undefined
  }

  function channel(link: number): Channel {
    let listeners: Parameters<Channel['listen']> | undefined
    const early: unknown[] = []
    open.set(link, {
      onFrame: (frame) => (listeners ? listeners[0](frame) : void early.push(frame)),
      onClose: () => listeners?.[1](),
    })
    return {
      send: (frame) => void (open.has(link) && send({ type: 'frame', link, frame })),
      listen(onFrame, onClose) {
        queueMicrotask(() => {
          listeners = [onFrame, onClose]
          if (!open.has(link)) return onClose()
          for (const frame of early.splice(0)) onFrame(frame)
        })
      },
      close: () => void (close(link) && send({ type: 'close', link })),
    }
  }

  return { ...wire, send, channel, closeAll: () => [...open.keys()].forEach(close) }
}
