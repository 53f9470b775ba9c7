import { constants } from 'node:os'
import { Writable } from 'node:stream'
import { messageOf, SwarmError, printable, type VerbContext } from '../../core/index.js'
import { openProject } from './project.js'
import { serveLead } from './server.js'

const log = (text: string): void => void process.stderr.write(`${printable(text)}\n`)

export async function mcp(
  { config }: { config?: string },
  { requireUser, loadTeam, print, version }: VerbContext,
): Promise<number> {
  requireUser()
  const stop = new AbortController()
  process.stdin.on('end', () => stop.abort(0)).on('error', () => stop.abort(0))
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
    process.on(signal, () => stop.abort(128 + constants.signals[signal]))
  // A plugin's stray error must not skip the orderly stop.
  process.on('uncaughtException', (error) => {
    log(`Uncaught error: ${error.stack ?? messageOf(error)}`)
    stop.abort(1)
  })
  const output = new Writable({
    write(line, _, done) {
      print(String(line).trimEnd())
      done()
    },
  })
  let isPolicyBroken = false
  const project = openProject(
    (overrides) =>
      loadTeam({ file: config, overrides, reserveStdout: true }).catch((error: unknown) => {
        // The server outlives a broken config, but not a broken policy.
        isPolicyBroken ||= error instanceof SwarmError && error.code === 'POLICY'
        if (isPolicyBroken) stop.abort()
        throw error
      }),
    log,
  )
  await serveLead(project, { version, input: process.stdin, output, signal: stop.signal })
  return isPolicyBroken ? 2 : Number(stop.signal.reason)
}
