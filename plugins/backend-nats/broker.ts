import { randomUUID } from 'node:crypto'
import { resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { AckPolicy, jetstreamManager, RetentionPolicy, type JetStreamManager } from '@nats-io/jetstream'
import { connect, credsAuthenticator, nanos, type NatsConnection } from '@nats-io/transport-node'
import { messageOf, SwarmError, type Swarm } from '../../core/index.js'
import { createSeal } from './seal.js'
import { clusterKey, type Settings } from './settings.js'

const STREAM = 'SWARMUP'
const RETRY_MS = 250
const PUBLISH_MS = 1500
const ROOM_FOR_HEADERS = 1024
const LARGEST_PIECE = 128 * 1024
/** What a process that is gone has left on the broker is removed after this long. */
const LEFTOVER_MS = 10 * 60_000
const inboxOf = (id: string): string => `swarmup.inbox.${id}`

/** Every message is sealed under the cluster key. */
export interface Broker {
  /** This process's address. It is new at each start, so nothing recorded earlier opens under it. */
  id: string
  largestPiece: number
  /** Resolves once JetStream has stored it, or the signal aborts. It may arrive twice, or late. */
  post(to: string, plain: Buffer, signal: AbortSignal): Promise<void>
  onPost(listener: (plain: Buffer) => void): void
  /** To whoever listens now. */
  announce(topic: 'hosts' | 'nodes', value: unknown): void
  /** `value` is `undefined` for a message under another key. */
  onAnnounce(topic: 'hosts' | 'nodes', listener: (value: unknown) => void): void
  close(): Promise<void>
}

async function connectTo(
  { system, paths }: Swarm,
  { credsFile, ...settings }: Settings,
): Promise<[NatsConnection, JetStreamManager]> {
  const where = [settings.servers]
    .flat()
    .map((server) => server.replace(/^.*@/, ''))
    .join(', ')
  const creds = credsFile && system.fs.readFileSync(resolve(paths.root, credsFile))
  const patience = { maxReconnectAttempts: -1, reconnectTimeWait: RETRY_MS, pingInterval: 2000, timeout: 5000 }
  const connection = await connect({
    ...settings,
    ...patience,
    ...(creds && { authenticator: credsAuthenticator(creds) }),
  }).catch((cause: unknown) => {
    throw new SwarmError(
      'NO_BROKER',
      `Could not connect to NATS at ${where}: ${messageOf(cause)}. Start it with \`nats-server -js\`, and check natsBackend()'s address and credentials.`,
      { cause },
    )
  })
  try {
    return [connection, await jetstreamManager(connection)]
  } catch (cause) {
    await connection.close()
    throw new SwarmError(
      'NO_JETSTREAM',
      `NATS at ${where} offers no JetStream: ${messageOf(cause)}. Start it with \`nats-server -js\`.`,
      { cause },
    )
  }
}

export async function probe(swarm: Swarm, settings: Settings): Promise<string> {
  clusterKey(swarm)
  const [connection] = await connectTo(swarm, settings)
  const version = connection.info?.version
  await connection.close()
  return `nats-server ${version}, with JetStream`
}

export async function openBroker(swarm: Swarm, settings: Settings): Promise<Broker> {
  const { seal, open } = createSeal(clusterKey(swarm))
  const [connection, manager] = await connectTo(swarm, settings)
  const client = manager.jetstream()
  const id = randomUUID()
  let onPost = (_plain: Buffer): void => {}
  let reading: { stop(): void } | undefined

  /** A broker that comes back may have lost its store, or dropped the consumer. Both calls change nothing otherwise. */
  async function read(): Promise<void> {
    await manager.streams
      .info(STREAM)
      .catch(() =>
        manager.streams.add({
          name: STREAM,
          subjects: [inboxOf('*')],
          retention: RetentionPolicy.Workqueue,
          max_age: nanos(LEFTOVER_MS),
        }),
      )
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
      if (type === 'reconnect')
        while (
          !connection.isClosed() &&
          !(await read().then(
            () => true,
            () => false,
          ))
        )
          await sleep(RETRY_MS)
  }

  await read().catch(async (cause: unknown) => {
    await connection.close()
    throw new SwarmError(
      'NO_STREAM',
      `Could not use the JetStream stream ${STREAM}: ${messageOf(cause)}. Check the account's permissions and limits.`,
      { cause },
    )
  })
  void readAfterReconnects()

  return {
    id,
    largestPiece: Math.min(LARGEST_PIECE, (connection.info?.max_payload ?? Infinity) - ROOM_FOR_HEADERS),
    async post(to, plain, signal) {
      const sealed = seal(inboxOf(to), plain)
      while (!signal.aborted && !connection.isClosed()) {
        if (await client.publish(inboxOf(to), sealed, { timeout: PUBLISH_MS }).catch(() => undefined)) return
        await sleep(RETRY_MS)
      }
    },
    onPost: (listener) => void (onPost = listener),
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
