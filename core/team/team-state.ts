import { randomBytes, randomUUID } from 'node:crypto'
import { SwarmError } from '../errors.js'
import { LEAD, nameKey, USER } from '../shapes/names.js'
import { Inbox } from '../mail/inbox.js'
import { toJson } from '../store/disk.js'
import { isHost } from '../store/host-lock.js'
import { forgettable, inboxPath, teamFilePath, transcriptPath } from '../store/layout.js'
import { sizeOf } from '../store/lines.js'
import { FORMAT_VERSION, readTeamFile, type MemberRecord, type TeamFile } from '../store/team-file.js'
import type { Host } from './host.js'
import type { MemberSpec } from '../shapes/spec.js'
import { NO_USAGE } from '../shapes/usage.js'

const SAVE_DELAY_MS = 250

/** Reads the team's file, or makes the first. Call it with the lock held. */
export function openTeamFile(host: Host, fresh: boolean): void {
  const { disk, paths } = host
  const stored = readTeamFile(disk.fs, paths)
  host.file = stored && !fresh ? stored : newTeamFile(host, stored)
  host.file.description = host.config.description
  // A team with no roster has no history. Saving it first means that a crash halfway through --fresh can't leave half a team.
  if (host.file.members.length === 0) {
    disk.replace(teamFilePath(paths), toJson(host.file))
    if (stored) for (const path of forgettable(paths)) disk.remove(path)
  }
  const userInbox = inboxPath(paths, USER)
  host.userMail = new Inbox(disk, userInbox, host.file.mailKey, { offset: sizeOf(disk.fs, userInbox), seq: 1 })
}

const newTeamFile = (host: Host, stored?: TeamFile): TeamFile => ({
  formatVersion: FORMAT_VERSION,
  name: host.name,
  createdAt: stored?.createdAt ?? Date.now(),
  leadAgentId: `${LEAD}@${host.name}`,
  leadSessionId: randomUUID(),
  projectRoot: host.paths.root,
  mailKey: randomBytes(16).toString('hex'),
  run: { number: 0, startedAt: Date.now(), formerUsage: NO_USAGE },
  members: [],
})

/** A member's record, brought in line with its spec. */
export function recordFor(host: Host, spec: MemberSpec, old?: MemberRecord): MemberRecord {
  const { agentId, name, prompt, color, planModeRequired, cwd, worktreePath, model } = spec
  const keepsMode = old?.configuredMode === spec.mode && old.planModeRequired === planModeRequired
  if (old && old.name !== name) renameFiles(host, old.name, name)
  return {
    agentId,
    name,
    prompt,
    color,
    planModeRequired,
    joinedAt: old?.joinedAt ?? Date.now(),
    cwd,
    worktreePath,
    sessionId: old?.sessionId ?? (spec.isLead ? host.file.leadSessionId : randomUUID()),
    isActive: false,
    mode: keepsMode ? old.mode : planModeRequired ? 'plan' : spec.mode,
    backendType: spec.backend,
    model,
    configuredMode: spec.mode,
    promptGiven: old?.promptGiven ?? false,
    ended: old?.ended,
  }
}

/** The same member, spelt with other capitals. */
function renameFiles({ disk: { fs }, paths }: Host, from: string, to: string): void {
  for (const pathOf of [inboxPath, transcriptPath]) {
    if (fs.existsSync(pathOf(paths, from))) fs.renameSync(pathOf(paths, from), pathOf(paths, to))
  }
}

export const storedRecords = (host: Host): Map<string, MemberRecord> =>
  new Map(host.file.members.map((record) => [nameKey(record.name), record]))

export function saveTeam(host: Host, run: TeamFile['run'] = host.file.run): void {
  clearTimeout(host.saveTimer)
  host.saveTimer = undefined
  // Written again, the file would be a roster with no history, or would replace another host's.
  if (!isHost(host.system, host.paths)) {
    const error = new SwarmError('STORAGE', `The team's state in ${host.paths.team} was removed while it ran.`)
    host.disk.fail(error)
    throw error
  }
  host.file.members = [...host.members.values()].map(({ record, phase }) => ({
    ...record,
    isActive: phase === 'working' && !host.signal.aborted,
  }))
  host.disk.replace(teamFilePath(host.paths), toJson({ ...host.file, run }))
}

/** For `isActive`, which changes often and which resume does not need. */
export function saveSoon(host: Host): void {
  if (host.phase === 'running')
    host.saveTimer ??= setTimeout(() => host.guard(() => saveTeam(host)), SAVE_DELAY_MS).unref()
}
