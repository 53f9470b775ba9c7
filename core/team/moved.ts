import { SwarmError } from '../errors.js'
import { teamPaths } from '../store/layout.js'
import { carryOver } from '../store/moved-project.js'
import { readTeamFile } from '../store/team-file.js'
import type { Host } from './host.js'

/** Takes over the state of a project that has moved. If it may be another project's, refuses to repeat its work unasked. */
export async function settleMove(host: Host, goal: string | undefined, fresh: boolean): Promise<void> {
  const { move, paths, system, disk } = host
  if (!move) return
  const { from, team } = move
  if (move.isCertain) {
    await carryOver(system, disk, paths, from, team ? { [host.wantedName]: team } : {})
    const text = `This project has moved from ${from.root}. Its teams and memory came with it.`
    return host.emit({ type: 'notice', level: 'info', text })
  }
  const old = team && !fresh ? readTeamFile(system.fs, teamPaths(paths.home, from.root, team)) : undefined
  if (old?.projectRoot !== from.root || old.run.number === 0) return
  const found = `Team ${team} ran in ${from.root}, which is gone.`
  if (goal !== undefined && goal !== old.run.goal)
    return disk.warn(`${found} This is a new team, ${host.name}, which knows nothing of that one's work.`)
  throw new SwarmError(
    'MOVED',
    `${found} If this is that project, a new team would do its work again, so nothing was started.\n` +
      `To resume that team here: swarm up --moved-from '${from.root.replaceAll("'", "'\\''")}'\n` +
      'To start a new team, and leave that one as it is, add --fresh.',
  )
}
