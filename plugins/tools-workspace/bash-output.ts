import { stripVTControlCharacters } from 'node:util'
import * as z from 'zod'
import type { Tool } from '../../core/index.js'
import { waitAtMost } from '../../lib/wait-at-most.js'
import { endingOf, type JobsOf } from './background-jobs.js'

const MAX_WAIT_MS = 3_600_000
const BLOCK_MS = 30_000

const input = z.object({
  id: z.string(),
  wait: z.number().nonnegative().optional(),
  stop: z.boolean().optional(),
  block: z.boolean().optional(),
})

export const bashOutputTool = (jobsOf: JobsOf): Tool<z.infer<typeof input>> => ({
  name: 'BashOutput',
  description: "Read a background command's new output. First `wait` up to that many ms for its end, or `stop` it.",
  input,
  jsonSchema: {
    type: 'object',
    properties: { id: { type: 'string' }, wait: { type: 'number' }, stop: { type: 'boolean' } },
    required: ['id'],
  },
  aliases: { bash_id: 'id', shell_id: 'id', task_id: 'id', timeout: 'wait', timeout_ms: 'wait', kill: 'stop' },
  answersTo: { TaskOutput: { block: true }, KillShell: { stop: true }, KillBash: { stop: true } },
  // It reaches only the member's own commands, which the policy has passed.
  access: 'none',
  side: 'runtime',
  for: ({ tools }) => tools?.includes('Bash') ?? true,
  describe: ({ id, stop }) => `${stop ? 'Stop' : 'Read the output of'} ${id}`,
  async run({ id, stop, block, wait = block ? BLOCK_MS : 0 }, { member, signal }) {
    const jobs = jobsOf(member)
    const job = jobs.get(id)
    if (!job) {
      const running = [...jobs.values()].filter(({ exitCode }) => exitCode === undefined)
      const known = running.map((each) => `${each.id} ${each.label}`).join(', ') || 'none'
      return { text: `You have no background command ${JSON.stringify(id)}. Running: ${known}.`, isError: true }
    }
    const isStopped = stop && job.exitCode === undefined
    if (stop) {
      job.stop()
      await job.ended
    } else if (wait > 0 && block !== false) await waitAtMost(Math.min(wait, MAX_WAIT_MS), job.ended, signal)
    signal.throwIfAborted()

    const output = stripVTControlCharacters(job.read()) || '(no new output)'
    if (job.exitCode === undefined)
      return `${output}\n[Still running after ${Math.round((Date.now() - job.startedAt) / 1000)} s]`
    job.isTold = true
    return {
      text: `${output}\n[${isStopped ? 'Stopped' : endingOf(job.exitCode)}]`,
      isError: !stop && job.exitCode !== 0,
    }
  },
})
