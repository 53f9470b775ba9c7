import { randomUUID } from 'node:crypto'
import { DiscardPolicy, JetStreamApiError, RetentionPolicy, type JetStreamManager } from '@nats-io/jetstream'
import { nanos } from '@nats-io/transport-node'
import { messageOf, SwarmError } from '../../core/index.js'

export const STREAM = 'SWARMUP'
export const LARGEST_PIECE = 128 * 1024
/** What a process that is gone has left on the broker is removed after this long. */
export const LEFTOVER_MS = 10 * 60_000
export const inboxOf = (id: string): string => `swarmup.inbox.${id}`

const MAX_BYTES_REQUIRED = 10_113
const SIZES = [64, 16, 4, 1].map((mebibytes) => mebibytes * 1024 * 1024)

export async function ensureStream(manager: JetStreamManager): Promise<void> {
  if (await hasStream(manager)) return
  await addStream(manager, STREAM, inboxOf('*')).catch(async (error: unknown) => {
    // Another process may have made it meanwhile, at another size.
    if (!(await hasStream(manager))) throw error
  })
}

/** Throws if the account can't hold the stream. The trial has a name of its own, since a team may start meanwhile. */
export async function tryStream(manager: JetStreamManager): Promise<void> {
  const quota = (await manager.getAccountInfo()).limits.max_storage
  if (quota > 0 && quota <= LARGEST_PIECE)
    throw new Error(`the account may store ${quota} bytes, and one message takes up to ${LARGEST_PIECE}`)
  if (await hasStream(manager)) return
  const name = `${STREAM}_TRIAL_${randomUUID()}`
  await addStream(manager, name, `swarmup.trial.${name}`)
  await manager.streams.delete(name)
}

export const streamError = (cause: unknown): SwarmError =>
  new SwarmError(
    'NO_STREAM',
    `Could not use the JetStream stream ${STREAM}: ${messageOf(cause)}. Check the account's permissions and limits.`,
    { cause },
  )

const hasStream = (manager: JetStreamManager): Promise<boolean> =>
  manager.streams.info(STREAM).then(
    () => true,
    () => false,
  )

/** An account that demands a size gets the largest that it takes. A full stream refuses, as a wire can't skip a piece. */
async function addStream({ streams }: JetStreamManager, name: string, subject: string): Promise<unknown> {
  const config = { name, subjects: [subject], retention: RetentionPolicy.Workqueue, max_age: nanos(LEFTOVER_MS) }
  try {
    return await streams.add(config)
  } catch (error) {
    if (!(error instanceof JetStreamApiError && error.code === MAX_BYTES_REQUIRED)) throw error
  }
  let refusal: unknown
  for (const size of SIZES)
    try {
      return await streams.add({ ...config, max_bytes: size, discard: DiscardPolicy.New })
    } catch (error) {
      if (!(error instanceof JetStreamApiError)) throw error
      refusal = error
    }
  throw refusal
}
