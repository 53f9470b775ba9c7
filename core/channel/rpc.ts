import * as z from 'zod'
import { codeOf, messageOf, SwarmError } from '../errors.js'

/** Carries JSON values, in order, between two ends, such as the host and one member's runtime. */
export interface Channel {
  /** Set if both ends are in one process, and values pass as they are. Otherwise each is checked on arrival. */
  readonly local?: boolean
  /** Never throws: what is sent on a closed channel is dropped. */
  send(frame: unknown): void
  /** Called once. Frames that came earlier are delivered too. */
  listen(onFrame: (frame: unknown) => void, onClose: () => void): void
  /** Both ends then get `onClose`. */
  close(): void
}

/** One end of a channel, over which either end can call the other. Parameters and results are not checked. */
export interface Rpc {
  /** Rejects with what the other end threw, or when the channel closes. An abort is passed on, and the reply is still awaited. */
  request(method: string, params?: unknown, signal?: AbortSignal): Promise<unknown>
  /** A call that gets no reply. */
  notify(method: string, params?: unknown): void
  /** Aborts when the channel closes. */
  closed: AbortSignal
}

const frameSchema = z.object({
  id: z.int().optional(),
  method: z.string().optional(),
  params: z.unknown().optional(),
  cancellable: z.boolean().optional(),
  cancel: z.int().optional(),
  result: z.unknown().optional(),
  error: z.object({ code: z.string(), message: z.string() }).optional(),
})
type Frame = z.infer<typeof frameSchema>

/**
 * Requests and replies over a channel. What `serve` returns or throws goes to the caller, and its `signal` aborts
 * if the caller's does, or the channel closes. `whyClosed` makes the error of requests that a close leaves unanswered.
 */
export function createRpc(
  channel: Channel,
  serve: (method: string, params: unknown, signal: AbortSignal) => unknown,
  whyClosed = (): Error => new SwarmError('ENDED', 'The connection closed.'),
): Rpc {
  const closing = new AbortController()
  const waiting = new Map<number, (outcome: Frame | Error) => void>()
  const serving = new Map<number | undefined, AbortController>()
  let lastId = 0

  async function answer({ id, method = '', params, cancellable }: Frame): Promise<void> {
    const controller = cancellable ? new AbortController() : undefined
    if (controller) serving.set(id, controller)
    let reply: Frame
    try {
      reply = { id, result: await serve(method, params, (controller ?? closing).signal) }
    } catch (error) {
      reply = { id, error: { code: codeOf(error) ?? 'FAILED', message: messageOf(error) } }
    }
    serving.delete(id)
    if (id !== undefined) channel.send(reply)
  }

  function onFrame(value: unknown): void {
    if (closing.signal.aborted) return
    const frame = channel.local ? (value as Frame) : frameSchema.safeParse(value).data
    if (!frame) channel.close()
    else if (frame.method) void answer(frame)
    else if (frame.cancel) serving.get(frame.cancel)?.abort(new SwarmError('ENDED', 'The call was cancelled.'))
    else if (frame.id) waiting.get(frame.id)?.(frame)
  }

  function onClose(): void {
    const reason = whyClosed()
    closing.abort(reason)
    for (const controller of serving.values()) controller.abort(reason)
    for (const settle of waiting.values()) settle(reason)
  }

  channel.listen(onFrame, onClose)
  return {
    closed: closing.signal,
    notify: (method, params) => channel.send({ method, params }),
    request: (method, params, signal) =>
      new Promise((resolve, reject) => {
        closing.signal.throwIfAborted()
        signal?.throwIfAborted()
        const id = ++lastId
        const cancel = (): void => channel.send({ cancel: id })
        signal?.addEventListener('abort', cancel, { once: true })
        waiting.set(id, (outcome) => {
          waiting.delete(id)
          signal?.removeEventListener('abort', cancel)
          if (outcome instanceof Error) reject(outcome)
          else if (outcome.error) reject(new SwarmError(outcome.error.code, outcome.error.message))
          else resolve(outcome.result)
        })
        channel.send({ id, method, params, cancellable: signal && true })
      }),
  }
}
