import { fork } from 'node:child_process'
import { once } from 'node:events'
import fs, { createReadStream, fstatSync, openSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { printable, type Team } from '../core/index.js'
import { claimName, findMoveAbove } from '../core/internal.js'
import { print } from './exit.js'

/** Runs `swarm up ARGS` in a session of its own. Resolves, with the exit code, once the team runs or has failed to start. */
export async function detach(
  { name, paths }: Team,
  args: string[],
  { json, movedFrom }: { json?: boolean; movedFrom?: string },
): Promise<number> {
  const log = join(paths.team, 'host.log')
  // The log is in the team's folder, so the name must be ours first. After a move, the host takes the name over.
  const hasMoved = movedFrom !== undefined || findMoveAbove(fs, paths.home, paths.root)?.isCertain
  if (!hasMoved) claimName(fs, paths, name)
  const output = openSync(log, 'a', 0o600)
  const start = fstatSync(output).size
  const host = fork(process.argv[1] ?? '', ['up', '--report-start', ...args], {
    detached: true,
    stdio: ['ignore', output, output, 'ipc'],
  })
  const isRunning = await Promise.race([once(host, 'message').then(() => true), once(host, 'exit').then(() => false)])
  if (!isRunning) {
    process.stderr.write(printable(await text(createReadStream(log, { start }))))
    return host.exitCode ?? 2
  }
  const advice = '`swarm status`, `swarm logs --follow` and `swarm approvals` show it, and `swarm down` ends it.'
  print(
    json
      ? JSON.stringify({ team: name, pid: host.pid, log })
      : `Team ${name} runs as process ${host.pid}, and prints to ${printable(log)}.\n${advice}`,
  )
  return 0
}

/** The host's half of `detach`. `started` would be too early: an `onRun` tap can still fail the start. */
export function reportStart({ hooks }: Team): void {
  let phase: 'opening' | 'started' | 'reported' = 'opening'
  hooks.onEvent.tap('detach', ({ type }) => {
    if (type === 'started') phase = 'started'
    if (type !== 'member_changed' || phase !== 'started') return
    phase = 'reported'
    // The callback takes the error of a parent that has gone.
    process.send?.('running', () => {})
  })
}
