import * as z from 'zod'
import type { Message, Swarm } from '../../core/index.js'
import { waitAtMost } from '../../lib/wait-at-most.js'
import { JOB_METHODS } from './background-jobs.js'

const NAME = 'tools-workspace'
// With the 1.5 s that `Bash` waits, a command that takes under 5 s needs no reminder.
const GRACE_MS = 3500

const stored = z.object({ id: z.string(), member: z.string(), label: z.string(), isReminded: z.boolean().optional() })

/** A command whose member has yet to hear of its end. `lost` ones were killed with their member or an earlier host. */
interface Open extends z.infer<typeof stored> {
  state: 'running' | 'ended' | 'lost'
}

/** The host's side of background commands: it tells members of those that ended, were cut off, or would be. */
export function tellOfJobs(swarm: Swarm): void {
  const open = new Set<Open>()
  /** Members whose next call may show them the end. Their notices wait for that. */
  const mayLook = new Set<string>()
  const store = () => swarm.store('background-commands', stored)
  const save = (): void => store().replace([...open].map(({ state: _, ...job }) => job))
  const jobsIn = (state: Open['state'], member?: string): Open[] =>
    [...open].filter((job) => job.state === state && (member ?? job.member) === job.member)
  // A function that is woken runs again from its start, and would start its command again.
  const isModel = (member: string): boolean =>
    swarm.agents.get(swarm.members.get(member).spec.agent)?.callsModel !== false

  async function tell(job: Open, notice: () => Promise<unknown>, delivery: Message['delivery']): Promise<void> {
    open.delete(job)
    try {
      const text = await notice()
      if (typeof text === 'string')
        await swarm.send({ to: job.member, text, delivery: isModel(job.member) ? delivery : 'silent' })
    } catch {
      // The member or the host is stopping. It hears when it runs again.
      open.add(Object.assign(job, { state: 'lost' }))
      return
    }
    save()
  }

  const tellEnded = (member: string): Promise<unknown> =>
    Promise.all(
      jobsIn('ended', member).map((job) =>
        swarm.hold(tell(job, () => swarm.members.request(member, JOB_METHODS.notice, job.id), 'wake')),
      ),
    )

  const tellLost = (job: Open, delivery: Message['delivery']): Promise<void> =>
    tell(
      job,
      async () =>
        `Your background command ${job.id}, ${job.label}, was cut off when you were stopped. Its outcome is unknown. Start it again if you still need it.`,
      delivery,
    )

  async function follow(member: string, id: string): Promise<void> {
    const ask = (method: string): Promise<unknown> => swarm.members.request(member, method, id).catch(() => null)
    const label = await ask(JOB_METHODS.find)
    if (typeof label !== 'string' || [...open].some((job) => job.id === id)) return
    const job: Open = { id, member, label: swarm.secrets.redact(label), state: 'running' }
    open.add(job)
    save()
    job.state = (await ask(JOB_METHODS.ended)) ? 'ended' : 'lost'
    if (!mayLook.has(member)) await tellEnded(member)
  }

  function look(member: string): Promise<unknown> | undefined {
    mayLook.delete(member)
    return open.size > 0 ? tellEnded(member) : undefined
  }

  swarm.hooks.onEvent.tap(NAME, async (event) => {
    if (event.type === 'step_start' && isModel(event.member)) mayLook.add(event.member)
    // Any other tool may be waiting for this very mail.
    if (event.type === 'turn_end' || (event.type === 'tool_start' && !event.toolName.startsWith('Bash')))
      await look(event.member)
    if (event.type !== 'tool_end') return
    const id = /^Started (bg-\w+)/.exec(event.text)?.[1]
    if (!id) return
    const followed = follow(event.member, id)
    if (isModel(event.member)) void swarm.hold(waitAtMost(GRACE_MS, followed))
    await followed
  })
  swarm.hooks.onStep.tap({ name: NAME, order: 'post' }, ({ member }) => look(member.name)?.then(() => undefined))

  swarm.hooks.onStart.tap(NAME, () => {
    for (const job of store().read()) open.add({ ...job, state: 'lost' })
  })
  swarm.hooks.onRun.tap(NAME, async ({ isNew }) => {
    // A member may have gone idle to wait for one.
    if (!isNew) for (const job of jobsIn('lost')) if (!job.isReminded) await tellLost(job, 'wake')
  })
  swarm.hooks.onTurnStart.tap(NAME, async ({ name }) => {
    for (const job of jobsIn('lost', name)) await tellLost(job, 'silent')
  })

  // Only the member knows a build from a server, so it is asked, once.
  swarm.hooks.onQuiet.tap({ name: NAME, order: 'pre' }, (quiet) => {
    const jobs = jobsIn('running').filter(
      ({ member, isReminded }) => !isReminded && isModel(member) && swarm.members.get(member).state === 'idle',
    )
    if (swarm.options.stay || jobs.length === 0) return undefined
    for (const job of jobs) job.isReminded = true
    save()
    const owed = jobs.map(({ id, member, label }) => ({
      member,
      what: `the outcome of ${id}`,
      reminder: `The run is about to finish, which will kill your background command ${id}, ${label}. If you need its outcome, wait for it with BashOutput. If not, give your closing words again.`,
    }))
    return { ...quiet, owed: [...quiet.owed, ...owed] }
  })
}
