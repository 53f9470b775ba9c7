import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { AckPolicy, JetStreamApiError } from '@nats-io/jetstream'
import { nanos } from '@nats-io/transport-node'
import type { Swarm } from '../../core/index.js'
import { connectTo, RETRY_MS } from './connection.js'
import { createSeal } from './seal.js'
import { clusterKey, type Settings } from './settings.js'
import { ensureStream, inboxOf, LARGEST_PIECE, LEFTOVER_MS, STREAM, streamError, tryStream } from './stream.js'

const PUBLISH_MS = 1500
const ROOM_FOR_HEADERS = 1024

/** Every message is sealed under the cluster key. */
export interface Broker {
  /** This process's address. It is new at each start, so nothing recorded earlier opens under it. */
  id: string
  largestPiece: number
  /** Resolves once JetStream has stored it, or the signal aborts. It may arrive twice, or late. */
  post(to: string, plain: Buffer, signal: AbortSignal): Promise<void>
  onPost(listener: (plain: Buffer) => void): void
  /** Called each time that JetStream refuses something, which is then tried again. */
  onRefusal(listener: (text: string) => void): void
  /** To whoever listens now. */
  announce(topic: 'hosts' | 'nodes', value: unknown): void
  /** `value` is `undefined` for a message under another key. */
  onAnnounce(topic: 'hosts' | 'nodes', listener: (value: unknown) => void): void
  close(): Promise<void>
}

export async function probe(swarm: Swarm, settings: Settings): Promise<string> {
  clusterKey(swarm)
  const [connection, manager] = await connectTo(swarm, settings)
  try {
    await tryStream(manager)
    return `nats-server ${connection.info?.version}, with JetStream`
  } catch (cause) {
    throw streamError(cause)
  } finally {
    await connection.close()
  }
}

export async function openBroker(swarm: Swarm, settings: Settings): Promise<Broker> {
  const { seal, open } = createSeal(clusterKey(swarm))
  const [connection, manager] = await connectTo(swarm, settings)
  const client = manager.jetstream()
  const id = randomUUID()
  let onPost = (_plain: Buffer): void => {}
  let onRefusal = (_text: string): void => {}
  let reading: { stop(): void } | undefined

  /** An outage passes by itself, but a refusal may need a person. */
  const succeeds = (attempt: Promise<unknown>): Promise<boolean> =>
    attempt.then(
      () => true,
      (error: unknown) => {
        if (error instanceof JetStreamApiError) onRefusal(streamError(error).message)
        return false
      },
    )

  /** A broker that comes back may have lost its store, or dropped the consumer. Both calls change nothing otherwise. */
  async function read(): Promise<void> {
    await ensureStream(manager)
    await manager.consumers.add(STREAM, {
      durable_name: id,
      filter_subject: inboxOf(id),
      ack_policy: AckPolicy.Explicit,
      ack_wait: nanos(1000),
      inactive_threshold: nanos(LEFTOVER_MS),
    })
    const earlier = reading
    reading = await (
      await client.consumers.get(STREAM, id)
    ).consume({
      expires: 5000,
      callback(message) {
        const plain = open(message.subject, message.data)
        if (plain) onPost(plain)
        if (!connection.isClosed()) message.ack()
      },
    })
    earlier?.stop()
  }

  async function readAfterReconnects(): Promise<void> {
    for await (const { type } of connection.status())
      if (type === 'reconnect') while (!connection.isClosed() && !(await succeeds(read()))) await sleep(RETRY_MS)
  }

  await read().catch(async (cause: unknown) => {
    await connection.close()
    throw streamError(cause)
  })
  void readAfterReconnects()

  return {
    id,
    largestPiece: Math.min(LARGEST_PIECE, (connection.info?.max_payload ?? Infinity) - ROOM_FOR_HEADERS),
    async post(to, plain, signal) {
      const sealed = seal(inboxOf(to), plain)
      while (!signal.aborted && !connection.isClosed()) {
        if (await succeeds(client.publish(inboxOf(to), sealed, { timeout: PUBLISH_MS }))) return
        await sleep(RETRY_MS)
      }
    },
    onPost: (listener) => void (onPost = listener),
    onRefusal: (listener) => void (onRefusal = listener),
    announce(topic, value) {
      if (!connection.isClosed())
        connection.publish(`swarmup.${topic}`, seal(topic, Buffer.from(JSON.stringify(value))))
    },
    onAnnounce(topic, listener) {
      connection.subscribe(`swarmup.${topic}`, {
        callback(error, message) {
          if (!error) listener(JSON.parse(open(topic, message.data)?.toString() ?? 'null') ?? undefined)
        },
      })
    },
    async close() {
      reading?.stop()
      await Promise.race([manager.consumers.delete(STREAM, id).catch(() => {}), sleep(RETRY_MS)])
      await connection.close()
    },
  }
}
