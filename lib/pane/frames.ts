import * as z from 'zod'
import type { Channel } from '../../core/index.js'

/** What host and worker say about the pane itself. All other frames are the member's. */
export const paneFrame = z.discriminatedUnion('pane', [
  // The environment travels over the socket, so that no key is in a file or in a process's arguments.
  z.object({
    pane: z.literal('launch'),
    team: z.string(),
    config: z.string(),
    home: z.string(),
    env: z.record(z.string(), z.string()),
  }),
  z.object({ pane: z.literal('show'), text: z.string() }),
  z.object({ pane: z.literal('hello'), pid: z.int() }),
  z.object({ pane: z.literal('typed'), text: z.string() }),
  z.object({ pane: z.literal('interrupt') }),
])
export type PaneFrame = z.infer<typeof paneFrame>

/** Listens at once, hands pane frames to `onPane`, and returns the channel of the others. */
export function splitChannel(whole: Channel, onPane: (frame: PaneFrame) => void, onEnd: () => void): Channel {
  const early: unknown[] = []
  let listeners: Parameters<Channel['listen']> | undefined
  let isClosed = false
  whole.listen(
    (frame) => {
      const own = Object.hasOwn(Object(frame), 'pane') ? paneFrame.safeParse(frame).data : undefined
      if (own) onPane(own)
      else if (listeners) listeners[0](frame)
      else early.push(frame)
    },
    () => {
      isClosed = true
      onEnd()
      listeners?.[1]()
    },
  )
  return {
    ...whole,
    listen(onFrame, onClose) {
      queueMicrotask(() => {
        listeners = [onFrame, onClose]
        for (const frame of early.splice(0)) onFrame(frame)
        if (isClosed) onClose()
      })
    },
  }
}
