import { resolve } from 'node:path'
import { jetstreamManager, type JetStreamManager } from '@nats-io/jetstream'
import { connect, credsAuthenticator, type NatsConnection } from '@nats-io/transport-node'
import { messageOf, SwarmError, type Swarm } from '../../core/index.js'
import type { Settings } from './settings.js'

export const RETRY_MS = 250

export async function connectTo(
  { system, paths }: Swarm,
  { credsFile, ...settings }: Settings,
): Promise<[NatsConnection, JetStreamManager]> {
  const servers = [settings.servers].flat()
  const where = servers.join(', ')
  const tls = settings.tls ?? (servers.some((server) => /^tls:\/\//i.test(server)) ? {} : undefined)
  const creds = credsFile && system.fs.readFileSync(resolve(paths.root, credsFile))
  const patience = { maxReconnectAttempts: -1, reconnectTimeWait: RETRY_MS, pingInterval: 2000, timeout: 5000 }
  const connection = await connect({
    ...settings,
    ...patience,
    ...(tls && { tls }),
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
