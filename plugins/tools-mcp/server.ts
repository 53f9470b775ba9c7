import * as z from 'zod'
import type { Swarm, Tool, ToolResult } from '../../core/index.js'
import { connect, type Connection } from './connection.js'
import { isSessionOver } from './http.js'
import { portableSchema } from './input-schema.js'
import { nameTools } from './names.js'
import type { ServerOptions } from './options.js'
import { toResult } from './result.js'

export interface Server {
  start(signal: AbortSignal): Promise<Tool[]>
  close(): Promise<void>
}

// The server checks a call's input, against its own schema.
const anyInput = z.record(z.string(), z.unknown())

/** A server that all members share. Once lost, it is started again by the next call. */
export function createServer(swarm: Swarm, name: string, options: ServerOptions): Server {
  let current: Connection | undefined
  let isClosed = false

  async function live(): Promise<Connection> {
    const old = current
    // The old process may hold a port or a lock that the new one needs.
    if (old?.isLost()) await old.close()
    if (isClosed) throw new Error(`The MCP server "${name}" is closed.`)
    if (!current || current.isLost()) current = connect(swarm, name, options)
    const connection = current
    await connection.tools
    return connection
  }

  async function call(tool: string, input: Record<string, unknown>, signal: AbortSignal): Promise<ToolResult> {
    const attempt = async (): Promise<ToolResult> => toResult(await (await live()).call(tool, input, signal))
    return attempt().catch((error: unknown) => {
      if (error instanceof Error && isSessionOver(error.cause)) return attempt()
      throw error
    })
  }

  async function close(): Promise<void> {
    isClosed = true
    await current?.close()
  }

  async function start(signal: AbortSignal): Promise<Tool[]> {
    signal.throwIfAborted()
    const giveUp = (): void => void current?.close('It was not ready in time')
    signal.addEventListener('abort', giveUp)
    const { tools } = await live().finally(() => signal.removeEventListener('abort', giveUp))
    const callable = (await tools).filter(({ execution }) => execution?.taskSupport !== 'required')
    return [...nameTools(name, callable)].map(([fullName, tool]) => ({
      name: fullName,
      description: tool.description || `The tool ${tool.name} of the MCP server ${name}.`,
      input: anyInput,
      jsonSchema: portableSchema(tool.inputSchema ?? {}),
      // A server's hint that a tool only reads is its own claim, so it spares no question.
      access: 'other',
      run: (input, context) => call(tool.name, input, context.signal),
    }))
  }

  return { start, close }
}
