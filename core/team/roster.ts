import { auditMode } from '../approvals/audit.js'
import * as z from 'zod'
import { LEAD, nameKey, USER } from '../shapes/names.js'
import { parseOptions, suggest } from '../options.js'
import type { MemberInput } from '../plugin/config.js'
import { memberConfig } from '../plugin/config-schema.js'
import { mode as modeSchema, type Mode } from '../shapes/mode.js'
import { SwarmError } from '../errors.js'
import { MAX_MEMBERS } from '../limits.js'
import { checkSize } from '../mail/post.js'
import { callHook, notify } from '../plugin/hooks.js'
import { sizeOf } from '../store/lines.js'
import type { MemberRecord } from '../store/team-file.js'
import type { Host } from './host.js'
import { promptsOf } from './instructions.js'
import { closeCalls, writeEnd, writeSummary } from './journal.js'
import { start, stop } from './lifecycle.js'
import { changed, hasEnded, openMember, type Member } from './member.js'
import type { MemberSpec } from '../shapes/spec.js'
import { buildSpec } from './build-spec.js'
import { recordFor, saveTeam } from './team-state.js'
import { addUsage, NO_USAGE } from '../shapes/usage.js'

/** A member's spec, once its agent and backend have said that they can run it. */
export async function checkedSpec(host: Host, input: MemberInput, position: number): Promise<MemberSpec> {
  const spec = await buildSpec(host, input, position)
  notify(host.hooks.onModeChange, { member: spec, mode: spec.mode })
  const agent = host.agents.get(spec.agent)
  if (!agent)
    throw new SwarmError(
      'CONFIG',
      spec.agent === 'model'
        ? 'Nothing can call its model. Add `modelAgent()` to the plugins.'
        : `There is no agent "${spec.agent}".`,
    )
  const backend = host.backends.get(spec.backend)
  if (!backend)
    throw new SwarmError(
      'CONFIG',
      `There is no backend "${spec.backend}". ${suggest(spec.backend, [...host.backends.keys(), 'auto'])}`,
    )
  if (spec.worktree && !spec.worktreePath)
    throw new SwarmError('CONFIG', 'It has `worktree: true`, but no plugin gives it a worktree.')
  if (!backend.isRemote) await agent.check?.(spec, host.swarm)
  const checked = host.checkedBackends.get(backend.name) ?? (async () => backend.check?.())()
  host.checkedBackends.set(backend.name, checked)
  await checked
  return spec
}

/** Puts a member on the roster, not yet started. */
export function enrol(host: Host, spec: MemberSpec, old?: MemberRecord, spawnedWith?: MemberInput): Member {
  const member = openMember(host, spec, { ...recordFor(host, spec, old), spawnedWith })
  host.members.set(nameKey(spec.name), member)
  if (!old && sizeOf(host.disk.fs, member.transcript) > 0) {
    // The name was someone else's. The transcript keeps their history, and the newcomer sees none of it.
    closeCalls(host, member, 'all')
    member.progress.usage = NO_USAGE
    for (const { message } of member.inbox.unread()) member.inbox.take(message.id)
    writeEnd(host, member)
    writeSummary(host, member, '', 0)
  }
  return member
}

export async function givePrompt(host: Host, { spec, record }: Member, from: string): Promise<void> {
  if (!spec.prompt || record.promptGiven) return
  const id = `prompt-${record.sessionId}`
  await host.post.send({ id, from, to: spec.name, text: spec.prompt, isDeclared: !record.spawnedWith })
  record.promptGiven = true
}

/** A stopped or failed member comes back as it was, so that a respawn can't loosen its mode. */
export async function spawn(host: Host, given: MemberInput, by = USER): Promise<Member> {
  const { agent, ...keys } = given
  const input: MemberInput = { ...parseOptions('a teammate', memberConfig, keys), model: keys.model, agent }
  checkSize(input.prompt ?? '')
  const known = checkCanJoin(host, input.name)
  const member = known ?? (await enrolNew(host, input))
  const before = member.phase
  member.phase = 'starting'
  try {
    if (!known) await givePrompt(host, member, by)
    else if (input.prompt) await host.post.send({ from: by, to: input.name, text: input.prompt })
  } catch (error) {
    if (known) member.phase = before
    else host.members.delete(nameKey(input.name))
    saveTeam(host)
    throw error
  }
  member.restarts = 0
  member.record.ended = undefined
  saveTeam(host)
  announce(host, member, promptsOf(host).joined(member.spec), by)
  if (host.phase === 'running' && !member.stopping) await start(host, member)
  await member.stopping
  if (hasEnded(member))
    throw new SwarmError('NOT_STARTED', `${input.name} has ${member.phase}. ${statusReason(member)}`)
  return member
}

async function enrolNew(host: Host, input: MemberInput): Promise<Member> {
  const spec = await checkedSpec(host, input, host.members.size)
  // Another spawn may have taken the name, or the last place, meanwhile.
  checkCanJoin(host, input.name, true)
  const member = enrol(host, spec, undefined, input)
  saveTeam(host)
  return member
}

const statusReason = ({ record }: Member): string => record.ended?.reason ?? ''

/** The ended member of that name, if there is one. Throws if a new one can't join. */
function checkCanJoin(host: Host, name: string, mustBeNew = false): Member | undefined {
  if (host.signal.aborted) throw new SwarmError('NOT_RUNNING', 'The team is stopping.')
  const known = host.members.get(nameKey(name))
  if (known && (mustBeNew || !hasEnded(known) || known.stopping))
    throw new SwarmError('NAME_TAKEN', `${known.spec.name} is already a member. Send it mail, or choose another name.`)
  if (!known && host.members.size >= MAX_MEMBERS)
    throw new SwarmError('TOO_MANY_MEMBERS', `A team has at most ${MAX_MEMBERS.toLocaleString('en')} members.`)
  return known
}

/** Instructions stay fixed, so members that already have theirs hear of a change by mail that wakes nobody. */
function announce(host: Host, about: Member, text: string, except?: string): void {
  for (const other of host.members.values()) {
    if (other !== about && other.briefing && other.spec.name !== except)
      host.post.deliver({ to: other.spec.name, text, delivery: 'silent' })
  }
}

export async function leave(host: Host, member: Member, reason?: string): Promise<void> {
  await callHook(host.hooks.onLeave, member.spec)
  // The stop waits for the member's tool call, which is the one that is asking.
  const stopped = stop(host, member, {
    by: member.spec.name,
    reason: `It asked to leave${reason ? `: ${reason}` : '.'}`,
  })
  host.guard(() => stopped)
}

export async function remove(host: Host, member: Member): Promise<void> {
  await stop(host, member, { by: LEAD, reason: 'It was removed from the team.' })
  if (!host.members.delete(nameKey(member.spec.name))) return
  host.post.forget(member.spec.name)
  host.file.run.formerUsage = addUsage(host.file.run.formerUsage, member.progress.usage)
  saveTeam(host)
  host.emit({ type: 'member_removed', member: member.spec.name })
}

/** `by` is set if the member should be told. */
export function setMode(host: Host, member: Member, given: Mode, by?: string, who = by ?? 'a plugin'): void {
  const { mode } = parseOptions('a mode', z.object({ mode: modeSchema }), { mode: given })
  const from = member.record.mode
  notify(host.hooks.onModeChange, { member: member.spec, mode, from })
  member.record.mode = mode
  auditMode(host, member, from, who)
  saveTeam(host)
  if (by)
    host.post.deliver({
      type: 'mode_set_request',
      from: by === USER ? USER : LEAD,
      to: member.spec.name,
      text: `Your mode is now ${mode}.`,
      data: { mode },
      delivery: 'silent',
    })
  if (by === USER && !member.spec.isLead)
    host.post.deliver({ to: LEAD, text: `The user has put ${member.spec.name} in ${mode} mode.`, delivery: 'silent' })
  changed(host, member)
  host.guard(() => host.queue.reconsider())
}
