import { LEAD, nameKey } from '../shapes/names.js'
import type { Owed, Quiet } from '../plugin/hook-types.js'
import { callHook } from '../plugin/hooks.js'
import type { RunStatus } from '../shapes/run-status.js'
import { onNextLoop } from '../waiting.js'
import type { Host } from './host.js'
import { hasEnded, type Member } from './member.js'
import { saveTeam } from './team-state.js'
import { hasWork, wake } from './turns.js'

/** A member that waits for the lead or for mail can't move by itself. One that waits for a person may. */
function isBusy(member: Member): boolean {
  const { phase, waits, stopping } = member
  if (stopping || phase === 'starting') return true
  if (phase === 'working') return waits.person > 0 || waits.lead + waits.mail === 0
  return phase === 'idle' && hasWork(member)
}

function isQuiet(host: Host): boolean {
  if (host.phase !== 'running' || host.holds > 0) return false
  for (const member of host.members.values()) if (isBusy(member)) return false
  return true
}

/** Returns `host.checkQuiet`. Each time that the team falls quiet, it wakes whoever owes something or ends the run. */
export function watchQuiet(host: Host): () => void {
  const reminded = new Set<string>()
  let isScheduled = false
  let isSettling = false
  let wasBusy = true

  function look(): void {
    isScheduled = false
    if (!isQuiet(host)) {
      wasBusy = true
      if (host.phase === 'running') host.file.run.status = undefined
    } else if (wasBusy && !isSettling) host.guard(settle)
  }

  async function settle(): Promise<void> {
    const lead = host.members.get(LEAD)
    if (lead?.phase === 'idle' && lead.inbox.holds('later')) {
      lead.inbox.reclass('later', 'wake')
      return wake(host, lead)
    }
    ;[isSettling, wasBusy] = [true, false]
    const quiet = await callHook(host.hooks.onQuiet, { owed: [] })
    isSettling = false
    // Work may have come and gone while a tap ran, and then its answer is out of date.
    if (wasBusy || !isQuiet(host)) return checkQuiet()
    if (quiet.owed.map(remind).includes(true)) return
    const { status, reason } = judge(host, quiet)
    if (!host.options.stay) return host.end(status, reason)
    Object.assign(host.file.run, { status, reason })
    saveTeam(host)
    host.emit({ type: 'quiet', status, reason })
  }

  function remind({ member: name, what, reminder }: Owed): boolean {
    const member = host.members.get(nameKey(name))
    const key = `${nameKey(name)} ${what}`
    if (!reminder || member?.phase !== 'idle' || reminded.has(key)) return false
    reminded.add(key)
    host.post.deliver({ to: member.spec.name, text: reminder })
    return true
  }

  function checkQuiet(): void {
    if (isScheduled) return
    isScheduled = true
    onNextLoop(look)
  }
  return checkQuiet
}

function judge(host: Host, { owed, check }: Quiet): { status: RunStatus; reason?: string } {
  const members = [...host.members.values()]
  const failures = members
    .filter(({ phase }) => phase === 'failed')
    .map(({ spec, record }) => `${spec.name} failed: ${record.ended?.reason}`)
  if (check?.passed === false) failures.push(check.reason ?? 'The check failed.')
  if (failures.length > 0) return { status: 'failed', reason: failures.join('\n') }

  const stalls = [
    ...owed.map(
      ({ member, what, waiting = [] }) =>
        `${member} owes ${what}${waiting.length > 0 ? `, which ${waiting.join(', ')} ${waiting.length > 1 ? 'wait' : 'waits'} for` : ''}.`,
    ),
    ...members
      .filter((member) => member.refusal && !hasEnded(member))
      .map(({ spec, refusal }) => `${spec.name} was held back by ${refusal}`),
  ]
  const isUpToAPerson = owed.filter(({ needsApproval }) => needsApproval).length === stalls.length
  if (stalls.length > 0) return { status: isUpToAPerson ? 'needs_approval' : 'stalled', reason: stalls.join('\n') }

  const [denied] = host.denied.read()
  return denied && !check?.passed
    ? { status: 'needs_approval', reason: 'Calls were refused because nobody could be asked.' }
    : { status: 'done' }
}
