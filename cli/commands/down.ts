import { setTimeout as sleep } from 'node:timers/promises'
import { printable, SwarmError } from '../../core/index.js'
import { identifyProcess } from '../../system/identify.js'
import { removeTeam } from '../../lib/host/remove-team.js'
import { print } from '../exit.js'
import { hostFor, refuseMembers, requireTeam, unlessDisconnected } from '../host.js'

const STOP_MS = 60_000
// A program that embeds a team may live on after it.
const EXIT_MS = 2000

export async function down(): Promise<void> {
  refuseMembers('down')
  const team = requireTeam()
  const pid = await team.hostPid()
  if (pid === undefined) return void print(`Team ${team.name} is not running.`)
  await (await hostFor('down')).request('down').catch(unlessDisconnected)
  if (!(await becomes(async () => (await team.hostPid()) !== pid, STOP_MS)))
    throw new SwarmError(
      'STILL_RUNNING',
      `Team ${team.name} was told to stop ${STOP_MS / 1000} s ago, and process ${pid} still runs. \`kill -9 ${pid}\` ends it, and \`swarm up\` can still resume.`,
    )
  await becomes(async () => (await identifyProcess(pid)) === undefined, EXIT_MS)
  print(`Team ${team.name} has stopped. \`swarm up\` resumes it.`)
}

async function becomes(isSo: () => Promise<boolean>, withinMs: number): Promise<boolean> {
  for (const deadline = Date.now() + withinMs; Date.now() < deadline; await sleep(25)) if (await isSo()) return true
  return false
}

export async function deleteTeam(): Promise<void> {
  refuseMembers('delete')
  for (const line of await removeTeam(requireTeam())) print(printable(line))
}
