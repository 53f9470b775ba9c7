import { createHash } from 'node:crypto'
import { auditMode } from '../approvals/audit.js'
import { LEAD, nameKey, USER } from '../shapes/names.js'
import { MODES } from '../shapes/mode.js'
import { configError, suggest } from '../options.js'
import type { MemberInput } from '../plugin/config.js'
import { messageOf } from '../errors.js'
import { callHook, notify } from '../plugin/hooks.js'
import { transcriptPath } from '../store/layout.js'
import type { MemberRecord, RunRecord } from '../store/team-file.js'
import { readTail } from '../store/transcript.js'
import type { Host } from './host.js'
import { writeEnd } from './journal.js'
import { findMember, hasEnded, type Member } from './member.js'
import { checkedSpec, enrol, givePrompt } from './roster.js'
import type { MemberSpec } from '../shapes/spec.js'
import { saveTeam, storedRecords } from './team-state.js'
import { reportId } from './turns.js'
import { addUsage, NO_USAGE } from '../shapes/usage.js'

/** The declared members' specs. Throws with every problem, before anything is written. */
export async function declaredSpecs(host: Host): Promise<MemberSpec[]> {
  const specs: MemberSpec[] = []
  const problems = new Map<string, string[]>()
  for (const [position, input] of host.config.members.entries()) {
    try {
      specs.push(await checkedSpec(host, input, position))
    } catch (error) {
      const path = position === 0 ? 'lead' : `members[${position - 1}] (${input.name})`
      problems.set(messageOf(error), [...(problems.get(messageOf(error)) ?? []), path])
    }
  }
  if (problems.size > 0)
    throw configError(
      'The team can not start',
      [...problems].map(([problem, paths]) => `${paths.join(', ')}: ${problem}`),
    )
  return specs
}

/** Some tools are known only after `onStart`. */
export function checkToolNames(host: Host): void {
  const known = [...host.tools.keys()]
  const problems = host.config.members.flatMap(({ name, tools = [] }) =>
    tools
      .filter((tool) => !host.tools.has(tool))
      .map((tool) => `${name}: tools: There is no tool "${tool}". ${suggest(tool, known)}`),
  )
  if (problems.length > 0) throw configError('The team can not start', problems)
}

export const isAnotherJob = (run: RunRecord, goal: string | undefined): boolean =>
  goal !== undefined && (goal !== run.goal || run.status === 'done')

/** Begins a run, in memory only, if the goal calls for one. Says whether it did. */
export function chooseRun(host: Host, goal: string | undefined): boolean {
  const { run } = host.file
  const isNew = run.number === 0 || isAnotherJob(run, goal)
  if (isNew) host.file.run = { number: run.number + 1, goal, startedAt: Date.now(), formerUsage: NO_USAGE }
  return isNew
}

/** Brings the stored roster in line with the config, and picks each member up where it was. Returns the names that left. */
export async function openRoster(host: Host, declared: MemberSpec[], isNewRun: boolean): Promise<string[]> {
  const stored = storedRecords(host)
  for (const spec of declared) enrol(host, spec, stored.get(nameKey(spec.name)))
  const gone: string[] = []
  for (const [key, record] of stored) {
    if (host.members.has(key)) continue
    const spec =
      record.spawnedWith && !(isNewRun && record.ended?.state === 'stopped') && (await respawnSpec(host, record))
    if (spec) enrol(host, spec, record, record.spawnedWith as MemberInput)
    else gone.push(retire(host, record))
  }
  const lead = findMember(host, LEAD)
  for (const member of host.members.values()) {
    // The last host died between storing this turn's report and noting its end.
    if (member.progress.turn && lead.inbox.has(reportId(member))) writeEnd(host, member)
    if (isNewRun && member.spec.planModeRequired) member.record.mode = 'plan'
    dropRefusedMode(host, member)
    const was = stored.get(nameKey(member.spec.name))?.mode
    if (was) auditMode(host, member, was, 'the config')
    // Whatever made a member fail, such as a wrong key, may have been mended since.
    if (isNewRun || member.phase === 'failed') [member.phase, member.record.ended] = ['starting', undefined]
  }
  host.queue.recover()
  return gone
}

/** A looser mode that was given before a plugin forbade it does not outlive the host. */
function dropRefusedMode(host: Host, { spec, record }: Member): void {
  if (MODES.indexOf(record.mode) <= MODES.indexOf(spec.mode)) return
  try {
    notify(host.hooks.onModeChange, { member: spec, mode: record.mode })
  } catch (error) {
    record.mode = spec.mode
    host.emit({
      type: 'notice',
      level: 'warning',
      text: `${spec.name} is back in ${spec.mode} mode. ${messageOf(error)}`,
    })
  }
}

async function respawnSpec(host: Host, record: MemberRecord): Promise<MemberSpec | undefined> {
  try {
    return await checkedSpec(host, record.spawnedWith as MemberInput, host.members.size)
  } catch (error) {
    if (record.ended) return undefined
    throw configError('The team can not resume', [
      `${record.name}, which was spawned while it ran: ${messageOf(error)} (--fresh forgets it.)`,
    ])
  }
}

function retire({ disk, paths, file: { run } }: Host, { name }: MemberRecord): string {
  const { mark } = readTail(disk.fs, transcriptPath(paths, name))
  if (mark?.run === run.number) run.formerUsage = addUsage(run.formerUsage, mark.usage)
  return name
}

/** Tells plugins of the run, and stores its first mail. Doing so twice, after a crash, gives nothing twice. */
export async function beginRun(host: Host, isNew: boolean): Promise<void> {
  const { run } = host.file
  const { goal, startedAt, status, reason } = run
  const denied = [...host.denied.read()]
  if (isNew || status === 'needs_approval' || status === 'stalled') host.denied.replace([])
  await callHook(host.hooks.onRun, { goal, isNew, startedAt })
  if (isNew && goal !== undefined) {
    const id = `goal-${run.number}-${createHash('sha256').update(goal).digest('hex').slice(0, 8)}`
    await host.post.send({ id, from: USER, to: LEAD, text: goal })
  }
  if (status === 'needs_approval' || status === 'stalled') {
    const refused = denied.slice(0, 50).map(({ member, description }) => `\n- ${member}: ${description.slice(0, 300)}`)
    const text = `The user has started the team again, after the run ended as ${status}. ${reason}${refused.join('')}\nRules may have changed. Try again what is still needed.`
    host.post.deliver({ id: `again-${run.number}`, to: LEAD, text })
  }
  // Records are saved before their prompts are sent, and after: a prompt's id comes from its record.
  Object.assign(run, { status: undefined, reason: undefined })
  saveTeam(host)
  for (const member of host.members.values())
    if (!hasEnded(member)) await givePrompt(host, member, member.record.spawnedWith ? LEAD : USER)
  saveTeam(host)
}
