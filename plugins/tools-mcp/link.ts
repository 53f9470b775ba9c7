import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js'

/** One way to reach a server, good for one connection. */
export interface Link {
  transport: Transport
  /** The cause of a failure as sentences, with what the server printed. */
  explain(error: unknown): string
  /** What to do about a server that does not start. */
  fix: string
  /** Resolves when nothing of the connection is left. */
  end(): Promise<void>
}
