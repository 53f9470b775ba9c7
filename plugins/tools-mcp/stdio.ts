import { PassThrough } from 'node:stream'
import { deserializeMessage, serializeMessage } from '@modelcontextprotocol/sdk/shared/stdio.js'
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js'
import { messageOf, printable, type Swarm } from '../../core/index.js'
import type { Link } from './link.js'
import { definedOf, type ServerOptions } from './options.js'
import { tidyReply } from './reply.js'

const KEPT_CHARS = 4000
const SHOWN_CHARS = 1500
const EXIT_GRACE_MS = 500
const MAX_MESSAGE_BYTES = 32 * 1024 * 1024

/** The SDK's own stdio transport would leave the server running after a `kill -9` of the host. */
export function stdioLink({ system, secrets, paths }: Swarm, { command = '', args = [], env }: ServerOptions): Link {
  const stdin = new PassThrough()
  const ending = new AbortController()
  let [unfinished, stderr, junk] = ['', '', '']
  let heldBytes = 0
  let fate: string | undefined
  let gone: Promise<void> | undefined

  function onOutput(text: string, stream: 'stdout' | 'stderr'): void {
    if (stream === 'stderr') return void (stderr = (stderr + text).slice(-KEPT_CHARS))
    heldBytes += Buffer.byteLength(text)
    if (heldBytes > MAX_MESSAGE_BYTES) {
      unfinished = ''
      fate ??= 'It sent a message of more than 32 MiB'
      return ending.abort()
    }
    const [first, ...others] = text.split('\n')
    const lines = [unfinished + first, ...others]
    unfinished = lines.pop() ?? ''
    if (lines.length > 0) heldBytes = Buffer.byteLength(unfinished)
    for (const line of lines) deliver(line)
  }

  function deliver(line: string): void {
    try {
      transport.onmessage?.(deserializeMessage(tidyReply(line)))
    } catch {
      // Many working servers print a banner, so a stray line is only kept to explain a failure.
      if (junk.length < KEPT_CHARS) junk += `${line.slice(0, KEPT_CHARS)}\n`
    }
  }

  async function run(): Promise<void> {
    const argv = [command, ...args]
    const whole = { ...secrets.scrub(system.env, { keepDotenv: true }), ...definedOf(env) }
    try {
      const exit = await system.run({ argv, cwd: paths.root, env: whole, stdin, signal: ending.signal, onOutput })
      if (!stdin.writableEnded)
        fate ??= exit.exitCode === null ? 'A signal ended it' : `It exited with code ${exit.exitCode}`
      ending.abort()
      await exit.leftovers
    } catch (error) {
      fate ??= messageOf(error)
    }
    transport.onclose?.()
  }

  async function end(): Promise<void> {
    stdin.end()
    const timer = setTimeout(() => ending.abort(), EXIT_GRACE_MS)
    await gone
    clearTimeout(timer)
  }

  const transport: Transport = {
    start: async () => void (gone = run()),
    send: async (message) => void (stdin.writableEnded || stdin.write(serializeMessage(message))),
    close: end,
  }
  // Keys go before the cut, which could leave half of one.
  const clean = (text: string): string => printable(secrets.redact(text)).trim()
  return {
    transport,
    end,
    fix: `Check that ${command} is installed, and that with its \`args\` and \`env\` it serves MCP on stdio.`,
    explain: (error) =>
      [
        `${fate ?? messageOf(error)}.`,
        junk && `It printed this on stdout, which is not MCP: ${clean(junk).slice(0, 200)}`,
        stderr.trim() && `Its stderr ends: ${clean(stderr).slice(-SHOWN_CHARS)}`,
      ]
        .filter(Boolean)
        .join('\n'),
  }
}
