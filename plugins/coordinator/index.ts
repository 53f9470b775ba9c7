import { randomUUID } from 'node:crypto'
import * as z from 'zod'
import { LEAD, MODES, options, parseOptions, SwarmError, type Mode, type Plugin } from '../../core/index.js'
import { COORDINATOR_CONDUCT, WORKER_CONDUCT, WORKER_ROLE } from './conduct.js'
import { isWorker, retireWorkers } from './workers.js'

export interface CoordinatorOptions {
  /** The workers' mode. They submit no plans, so it can't be `plan`. Default: `acceptEdits`. */
  mode?: Exclude<Mode, 'plan'>
}

const NAME = 'coordinator'
const schema = options({ mode: z.enum(MODES).exclude(['plan']).default('acceptEdits') })

/** A lead that only directs, and workers that end with their job. */
export const coordinator = (given: CoordinatorOptions = {}): Plugin => ({
  name: NAME,
  apply(swarm) {
    const { mode } = parseOptions(NAME, schema, given)
    swarm.hooks.onSpawn.tap(NAME, (spec) => {
      if (spec.isLead) return { ...spec, tools: [] }
      return isWorker(spec) ? { ...spec, mode, approvals: 'deny', planModeRequired: false } : undefined
    })
    swarm.instructions.add((member) =>
      member.isLead ? COORDINATOR_CONDUCT : isWorker(member) ? WORKER_CONDUCT : undefined,
    )
    retireWorkers(swarm)

    swarm.tools.add({
      name: 'SpawnWorker',
      description: 'Start a worker on one job. It answers with one task_notification, and is then removed.',
      access: 'none',
      for: ({ isLead }) => isLead,
      aliases: { task: 'prompt', message: 'prompt' },
      standsInFor: ['Task', 'Agent', 'spawn_agent', 'new_task'],
      input: z.object({
        prompt: z.string().min(1).describe('The job, with all that it needs to know: it sees nothing of your history'),
        name: z.string().optional().describe('Letters, digits, - or _'),
      }),
      describe: ({ name }) => `Spawn ${name ?? 'a worker'}`,
      async run({ prompt, name = `worker-${randomUUID().slice(0, 6)}` }) {
        // Spawning under a stopped teammate's name would start that teammate.
        if (swarm.members.list().some((member) => member.name.toLowerCase() === name.toLowerCase()))
          throw new SwarmError('NAME_TAKEN', `${name} is already a member. Choose another name, or give none.`)
        await swarm.members.spawn({ name, prompt, role: WORKER_ROLE }, { by: LEAD })
        return `${name} has started. To wait for its task_notification, end your turn.`
      },
    })
  },
})
