import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { ErrorCode, McpError } from '@modelcontextprotocol/sdk/types.js'
import * as z from 'zod'
import { awakeTimer, SwarmError, type Swarm } from '../../core/index.js'
import { httpLink } from './http.js'
import type { ServerOptions } from './options.js'
import { callResult, type CallResult } from './result.js'
import { stdioLink } from './stdio.js'

// The SDK's schema would refuse a whole list for one tool's loose input schema.
const listed = z.object({
  name: z.string(),
  description: z.string().nullish(),
  inputSchema: z.record(z.string(), z.unknown()).nullish(),
  execution: z.object({ taskSupport: z.string().nullish() }).nullish(),
})
const page = z.object({ tools: z.array(listed), nextCursor: z.string().nullish() })
export type ListedTool = z.infer<typeof listed>

/** One run of a stdio server, or one session of an HTTP server. */
export interface Connection {
  /** Resolves when the server has started. */
  tools: Promise<ListedTool[]>
  isLost(): boolean
  call(name: string, input: Record<string, unknown>, signal: AbortSignal): Promise<CallResult>
  /** `why` is the cause that waiting calls report. */
  close(why?: unknown): Promise<void>
}

// The SDK's own timers run on while a laptop sleeps.
const NO_SDK_LIMIT = 2 ** 31 - 1
const PING_MS = 10_000
const isTimeout = (error: unknown): boolean => error instanceof McpError && error.code === ErrorCode.RequestTimeout

export function connect(swarm: Swarm, name: string, options: ServerOptions): Connection {
  const { startTimeoutMs, timeoutMs } = options
  const link = options.url ? httpLink(swarm, options) : stdioLink(swarm, options)
  const client = new Client({ name: 'swarmup', version: '1' })
  let closing: Promise<void> | undefined
  let probing: Promise<void> | undefined
  let loss: unknown
  const close = (why?: unknown): Promise<void> => {
    loss ??= why
    return (closing ??= link.end())
  }
  const isLost = (): boolean => closing !== undefined || !client.transport
  const failure = (text: string, cause?: unknown): SwarmError =>
    new SwarmError('MCP_SERVER', `The MCP server "${name}" ${text}`, { cause })

  async function start(): Promise<ListedTool[]> {
    // Closing also ends the waits that the SDK puts no limit on.
    const cancelTimer = awakeTimer(
      startTimeoutMs,
      () => void close(`It was not ready within ${startTimeoutMs} ms (\`startTimeoutMs\`)`),
    )
    try {
      const limit = { timeout: NO_SDK_LIMIT }
      await client.connect(link.transport, limit)
      const tools = client.getServerCapabilities()?.tools ? await list(limit) : []
      // An HTTP server's death shows only as a broken stream, which the SDK leaves calls waiting on.
      // oxlint-disable-next-line unicorn/prefer-add-event-listener
      if (options.url) client.onerror = () => void probe()
      return tools
    } catch (error) {
      void close()
      throw failure(`did not start. ${link.explain(loss ?? error)}\n${link.fix}`)
    } finally {
      cancelTimer()
    }
  }

  async function list(limit: { timeout: number }): Promise<ListedTool[]> {
    const tools: ListedTool[] = []
    const seen = new Set<string>()
    for (let cursor: string | undefined; ;) {
      const next = await client.request({ method: 'tools/list', params: { cursor } }, page, limit)
      tools.push(...next.tools)
      if (!next.nextCursor) return tools
      if (seen.has(next.nextCursor)) throw new Error('Its list of tools never ends: it repeats a page')
      seen.add((cursor = next.nextCursor))
    }
  }

  /** Closes the connection unless the server answers a ping, even with an error. */
  async function probe(): Promise<void> {
    if (isLost()) return
    await (probing ??= client
      .ping({ timeout: Math.min(PING_MS, timeoutMs) })
      .catch((error: unknown) => {
        if (isTimeout(error) || !(error instanceof McpError)) void close(error)
      })
      .then(() => (probing = undefined)))
  }

  async function call(tool: string, input: Record<string, unknown>, signal: AbortSignal): Promise<CallResult> {
    signal.throwIfAborted()
    // The SDK never stops listening to a signal, and would cancel calls that are long over.
    const own = new AbortController()
    const cancel = (): void => own.abort('The member was interrupted.')
    signal.addEventListener('abort', cancel)
    const timeUp = (): void => own.abort(new McpError(ErrorCode.RequestTimeout, 'Request timed out'))
    let cancelTimer = awakeTimer(timeoutMs, timeUp)
    function onprogress(): void {
      cancelTimer()
      cancelTimer = awakeTimer(timeoutMs, timeUp)
    }
    try {
      return await client.request(
        { method: 'tools/call', params: { name: tool, arguments: input } },
        callResult,
        // Servers report progress only to a caller that listens.
        { signal: own.signal, timeout: NO_SDK_LIMIT, onprogress },
      )
    } catch (error) {
      signal.throwIfAborted()
      throw await explain(error)
    } finally {
      cancelTimer()
      signal.removeEventListener('abort', cancel)
    }
  }

  async function explain(error: unknown): Promise<SwarmError> {
    if (isTimeout(error) || !(error instanceof McpError)) await probe()
    const unknown = "The call's outcome is unknown: check before you make it again."
    if (isTimeout(error))
      return failure(`was silent for ${timeoutMs} ms (\`timeoutMs\`), so the call was cancelled. ${unknown}`, error)
    if (!isLost()) return failure(`failed the call. ${link.explain(error)}`, error)
    const next = options.url ? 'connects again' : 'starts it again'
    return failure(`was lost. ${link.explain(loss ?? error)}\n${unknown} The next call ${next}.`, error)
  }

  return { tools: start(), isLost, call, close }
}
