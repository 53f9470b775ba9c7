import * as z from 'zod'
import { codeOf, messageOf, SwarmError } from '../errors.js'

/** Carries JSON values, in order, between the host and one member's runtime. */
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

export type Methods = Record<string, { params: z.ZodType; result: z.ZodType }>
export type Params<M extends Methods, Name extends keyof M> = z.infer<M[Name]['params']>
export type Reply<M extends Methods, Name extends keyof M> = z.infer<M[Name]['result']>

/** `signal` aborts if the caller's does, or the channel closes. */
export type Handlers<M extends Methods> = {
  [Name in keyof M]: (params: Params<M, Name>, signal: AbortSignal) => Reply<M, Name> | Promise<Reply<M, Name>>
}

export interface Peer<M extends Methods> {
  /** An abort is passed to the handler, whose reply is still awaited. Rejects if the channel closes. */
  request<Name extends keyof M & string>(
    method: Name,
    params: Params<M, Name>,
    signal?: AbortSignal,
  ): Promise<Reply<M, Name>>
  notify<Name extends keyof M & string>(method: Name, params: Params<M, Name>): void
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

export const ended = (why: string): SwarmError => new SwarmError('ENDED', why)

/** Requests and replies over a channel. `ours` are the methods that this end serves. */
export function createPeer<Ours extends Methods, Theirs extends Methods>(
  channel: Channel,
  { ours, theirs }: { ours: Ours; theirs: Theirs },
  handlers: Handlers<Ours>,
): Peer<Theirs> {
  const closing = new AbortController()
  const waiting = new Map<number, (frame: Frame) => void>()
  const serving = new Map<number | undefined, AbortController>()
  const check = (schema: z.ZodType | undefined, value: unknown): unknown =>
    channel.local ? value : (schema ?? z.never()).parse(value)
  let lastId = 0

  async function serve({ id, method = '', params, cancellable }: Frame): Promise<void> {
    const controller = cancellable ? new AbortController() : undefined
    if (controller) serving.set(id, controller)
    let reply: Frame
    try {
      const checked = check(ours[method]?.params, params) as Params<Ours, string>
      reply = { id, result: await handlers[method]?.(checked, (controller ?? closing).signal) }
    } catch (error) {
      reply = {
        id,
        error: {
          code: error instanceof SwarmError ? error.code : (codeOf(error) ?? 'FAILED'),
          message: messageOf(error),
        },
      }
    }
    serving.delete(id)
    if (id !== undefined) channel.send(reply)
  }

  function onFrame(value: unknown): void {
    if (closing.signal.aborted) return
    const frame = channel.local ? (value as Frame) : frameSchema.safeParse(value).data
    if (!frame) channel.close()
    else if (frame.method) void serve(frame)
    else if (frame.cancel) serving.get(frame.cancel)?.abort(ended('The call was cancelled.'))
    else if (frame.id) waiting.get(frame.id)?.(frame)
  }

  function onClose(): void {
    const reason = ended('The connection between host and member closed.')
    closing.abort(reason)
    for (const controller of serving.values()) controller.abort(reason)
    for (const settle of waiting.values()) settle({ error: reason })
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
        waiting.set(id, ({ result, error }) => {
          waiting.delete(id)
          signal?.removeEventListener('abort', cancel)
          try {
            if (error) throw new SwarmError(error.code, error.message)
            resolve(check(theirs[method]?.result, result) as Reply<Theirs, typeof method>)
          } catch (failure) {
            reject(failure)
          }
        })
        channel.send({ id, method, params, cancellable: signal && true })
      }),
  }
}
