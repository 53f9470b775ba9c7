import { setImmediate } from 'node:timers/promises'
import * as z from 'zod'
import { HOST, LEAD, type MemberSpec, type Swarm, type SwarmEvent, type TurnEnd } from '../../core/index.js'
import { WORKER_ROLE } from './conduct.js'

const NAME = 'coordinator'

export const isWorker = ({ role, isLead }: MemberSpec): boolean => !isLead && role === WORKER_ROLE

/** Sees that each worker answers once, however its job ends, and is then removed. */
export function retireWorkers(swarm: Swarm): void {
  const log = () => swarm.store('coordinator-answered', z.string())
  const workers = new Set<string>()
  /** Those whose notification is stored, until they are off the roster. */
  const answered = new Set<string>()
  /** Those that the host has woken since their last step. */
  const recalled = new Set<string>()
  let signal: AbortSignal | undefined

  async function giveUp(name: string, why = ''): Promise<void> {
    // Whoever stopped the worker may still look it up.
    await setImmediate()
    if (signal?.aborted || !workers.has(name) || answered.has(name)) return
    const text = `The job was not finished. ${why}`
    await swarm.send({ from: name, to: LEAD, type: 'task_notification', text })
  }

  function notification(end: TurnEnd, member: MemberSpec): TurnEnd | undefined {
    // A plugin has held the report back and woken its author, as after a landing that failed.
    if (!isWorker(member) || (!end.report && recalled.has(member.name))) return undefined
    if (answered.has(member.name)) return { ...end, report: undefined }
    const text = end.report?.text ?? (end.text.trim() || '(The job ended with no closing text.)')
    return { ...end, report: { type: 'task_notification', text, delivery: 'wake' } }
  }

  function onEvent(event: SwarmEvent): Promise<void> | undefined {
    if (event.type === 'step_start') recalled.delete(event.member)
    if (event.type === 'member_removed' && workers.delete(event.member)) {
      recalled.delete(event.member)
      if (answered.delete(event.member)) log().replace([...answered])
    }
    if (event.type === 'member_changed') {
      const { name, state, detail } = event.member
      if (state === 'starting' && isWorker(swarm.members.get(name).spec)) workers.add(name)
      if (workers.has(name) && (state === 'failed' || state === 'stopped')) return swarm.hold(giveUp(name, detail))
    }
    if (event.type !== 'message') return undefined
    const { from, to, type, text, delivery } = event.message
    if (from === HOST && delivery === 'wake' && workers.has(to)) recalled.add(to)
    if (!workers.has(from)) return undefined
    // Only a turn that was cut short ends with a plain report.
    if (type === 'report') return swarm.hold(giveUp(from, text))
    if (type !== 'task_notification') return undefined
    answered.add(from)
    log().append(from)
    return signal?.aborted ? undefined : swarm.members.remove(from)
  }

  swarm.hooks.onStart.tap(NAME, (team) => {
    signal = team.signal
    // Tapped last, whatever the plugins' order, so that the work has landed by then.
    swarm.hooks.onTurnEnd.tap(NAME, notification)
  })
  swarm.hooks.onEvent.tap(NAME, onEvent)
  swarm.hooks.onRun.tap(NAME, async () => {
    const stored = new Set(log().read())
    const found = swarm.members.list().filter(({ name }) => isWorker(swarm.members.get(name).spec))
    for (const { name } of found) {
      workers.add(name)
      if (stored.has(name)) answered.add(name)
    }
    if (stored.size > answered.size) log().replace([...answered])
    for (const { name, state, detail } of found) {
      if (answered.has(name)) await swarm.members.remove(name)
      else if (state === 'stopped') await giveUp(name, detail)
    }
  })
  // A worker is left idle only by a host that died just after storing its answer.
  swarm.hooks.onQuiet.tap(NAME, async () => {
    for (const name of workers) await swarm.members.remove(name)
  })
}
