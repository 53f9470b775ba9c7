import fs from 'node:fs'
import { SwarmError, type StoredTeam } from '../core/index.js'
import { defaultHome, findMoveAbove } from '../core/internal.js'
import { findTeam } from '../system/find-team.js'
import { connectToHost, type HostClient } from '../lib/host/client.js'

/** Stops a member's shell command from passing for the user. */
export function refuseMembers(verb: string): void {
  const member = process.env.SWARM_MEMBER
  if (member === undefined) return
  throw new SwarmError(
    'NOT_A_PERSON',
    `Only the user may run \`swarm ${verb}\`, and this is a command of the member ${member} (SWARM_MEMBER is set).`,
  )
}

export function requireTeam(): StoredTeam {
  const team = findTeam()
  if (team) return team
  throw new SwarmError('NOT_RUNNING', whyNoTeam(process.cwd()))
}

function whyNoTeam(cwd: string): string {
  const move = findMoveAbove(fs, defaultHome(process.env), cwd)
  const none = `There is no team in ${cwd} or above it.`
  if (!move) return `${none} \`swarm up\` starts one.`
  const { root } = move.from
  return move.isCertain
    ? `This project has moved from ${root}. Run \`swarm up\` to resume team ${move.team} here, with its work, and then try again.`
    : `${none} Team ${move.team} ran in ${root}, which is gone.\nIf this is that project, resume the team here: swarm up --moved-from '${root.replaceAll("'", "'\\''")}'`
}

/** The running host, for a verb that acts as the user. */
export async function hostFor(verb: string): Promise<HostClient> {
  refuseMembers(verb)
  const team = requireTeam()
  const host = await connectToHost(team)
  if (host) return host
  throw new SwarmError('NOT_RUNNING', `Team ${team.name} is not running. \`swarm up\` resumes it.`)
}

/** For `catch`: a host that ends meanwhile is one that is not running. */
export function unlessDisconnected(error: unknown): undefined {
  if (error instanceof SwarmError && error.code === 'DISCONNECTED') return undefined
  throw error
}
