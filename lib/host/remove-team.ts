import fs from 'node:fs'
import { SwarmError, type StoredTeam } from '../../core/index.js'
import { placesOf } from '../worktree-places.js'
import { removeStaleSocket } from './client.js'

/** Removes a stopped team. Returns the lines that say what went and what stays. */
export async function removeTeam(team: StoredTeam): Promise<string[]> {
  if ((await team.hostPid()) !== undefined)
    throw new SwarmError('ALREADY_RUNNING', `Team ${team.name} is running. End it with \`swarm down\` first.`)
  removeStaleSocket(team)
  await team.delete()
  const lines = [
    `Deleted team ${team.name}: its histories, mail, tasks, approvals and audit log.`,
    `Memory and worktrees stay. The project's state is in ${team.paths.project}.`,
  ]
  const { folder, branch } = placesOf(fs, team.name, team.paths)
  if (fs.existsSync(folder))
    lines.push(
      `Its worktrees are in ${folder}, on the branches ${branch('*')}. \`swarm clean\` removes those whose work you have.`,
    )
  return lines
}
