import * as z from 'zod'
import { SwarmError } from '../errors.js'
import { createRpc, type Channel, type Rpc } from './rpc.js'

export type { Channel }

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

export const ended = (why: string): SwarmError => new SwarmError('ENDED', why)

/** An `Rpc` whose methods have schemas, which what arrives is checked against. `ours` are the methods that this end serves. */
export function createPeer<Ours extends Methods, Theirs extends Methods>(
  channel: Channel,
  { ours, theirs }: { ours: Ours; theirs: Theirs },
  handlers: Handlers<Ours>,
): Peer<Theirs> {
  const check = (schema: z.ZodType | undefined, value: unknown): unknown =>
    channel.local ? value : (schema ?? z.never()).parse(value)
  const { request, notify, closed } = createRpc(
    channel,
    (method, params, signal) => handlers[method]?.(check(ours[method]?.params, params) as Params<Ours, string>, signal),
    () => ended('The connection between host and member closed.'),
  )
  const checked: Rpc['request'] = async (method, params, signal) =>
    check(theirs[method]?.result, await request(method, params, signal))
  return { request: (channel.local ? request : checked) as Peer<Theirs>['request'], notify, closed }
}
