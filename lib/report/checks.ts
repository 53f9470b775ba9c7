import * as z from 'zod'
import type { StoredTeam, Swarm } from '../../core/index.js'

const LOG = 'passed-checks'
const passed = z.object({ at: z.number(), task: z.string().optional(), commands: z.array(z.string()) })

/** Notes the commands that passed on a task or, with no task, on the run's result. */
export function notePassed(swarm: Swarm, given: (string | undefined)[], task?: string): void {
  const commands = given.filter((command) => command !== undefined)
  if (commands.length > 0) swarm.store(LOG, passed).append({ at: Date.now(), task, commands })
}

/** The commands that last passed, by task. */
export const passedSince = (team: StoredTeam, since: number): Map<string | undefined, string[]> =>
  new Map([...team.read(LOG, passed)].filter(({ at }) => at >= since).map(({ task, commands }) => [task, commands]))
