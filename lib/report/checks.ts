import * as z from 'zod'
import type { StoredTeam, Swarm } from '../../core/index.js'

const TASKS_LOG = 'passed-checks'
const passed = z.object({ at: z.number(), task: z.string(), commands: z.array(z.string()) })

/** Notes the commands that passed on a task. */
export function notePassed(swarm: Swarm, commands: string[], task: string): void {
  if (commands.length > 0) swarm.store(TASKS_LOG, passed).append({ at: Date.now(), task, commands })
}

/** The commands that last passed, by task. */
export const passedSince = (team: StoredTeam, since: number): Map<string, string[]> =>
  new Map(
    [...team.read(TASKS_LOG, passed)].filter(({ at }) => at >= since).map(({ task, commands }) => [task, commands]),
  )

const FINAL_LOG = 'final-check'
const finalCheck = z.object({ at: z.number(), command: z.string(), hasPassed: z.boolean() })

/** Notes the command of `--check`, when a host starts with it and whenever it has run. */
export const noteFinalCheck = (swarm: Swarm, command: string, hasPassed: boolean): void =>
  swarm.store(FINAL_LOG, finalCheck).replace([{ at: Date.now(), command, hasPassed }])

export const finalCheckSince = (team: StoredTeam, since: number): z.infer<typeof finalCheck> | undefined =>
  [...team.read(FINAL_LOG, finalCheck)].find(({ at }) => at >= since)
