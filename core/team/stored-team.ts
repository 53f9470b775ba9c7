import { dirname, join, resolve } from 'node:path'
import { deniedCall } from '../approvals/permissions.js'
import { readPending } from '../approvals/request-files.js'
import { auditEntry } from '../shapes/request.js'
import { LEAD, nameKey } from '../shapes/names.js'
import { SwarmError } from '../errors.js'
import { resolvePath } from '../paths.js'
import { lastLink } from '../store/chain.js'
import { createDisk } from '../store/disk.js'
import { lockTeam, runningHost } from '../store/host-lock.js'
import {
  auditPath,
  defaultHome,
  deniedPath,
  stateDir,
  teamPaths,
  transcriptPath,
  type TeamPaths,
} from '../store/layout.js'
import { readLog } from '../store/log.js'
import { ownerOf, readProjectFile } from '../store/project-file.js'
import { readTeamFile } from '../store/team-file.js'
import { lastWords, readPage, readTail } from '../store/transcript.js'
import type { System } from '../system.js'
import { ignore } from '../waiting.js'
import { addUsage, NO_USAGE } from '../shapes/usage.js'
import type { FindTeamOptions, StoredTeam } from '../plugin/team.js'

/** The team that last ran in the project at or above `cwd`. */
export function findTeam({
  cwd = '.',
  home,
  orDeleted,
  system,
}: FindTeamOptions & { system: System }): StoredTeam | undefined {
  const { fs } = system
  const homeDir = resolvePath(fs, '/', resolve(home ?? defaultHome(system.env)))
  for (let root = resolvePath(fs, '/', resolve(cwd)); ; root = dirname(root)) {
    const name = readProjectFile(fs, homeDir, root)?.team
    const paths = name === undefined ? undefined : teamPaths(homeDir, root, name)
    if (name !== undefined && paths) {
      const owner = orDeleted ? (ownerOf(fs, paths) ?? root) : readTeamFile(fs, paths)?.projectRoot
      return owner === root ? storedTeam(system, name, paths) : undefined
    }
    if (root === dirname(root)) return undefined
  }
}

export function storedTeam(system: System, name: string, paths: TeamPaths): StoredTeam {
  const { fs } = system
  return {
    name,
    paths,
    hostPid: () => runningHost(system, paths),
    lock: () => lockTeam(system, paths, name),
    status() {
      const { run, members: records = [] } = readTeamFile(fs, paths) ?? {}
      const members = records.map(({ name: member, agentId, mode, backendType, color, model, ended }) => {
        const { mark } = readTail(fs, transcriptPath(paths, member))
        const usage = mark && mark.run === run?.number ? mark.usage : NO_USAGE
        return {
          name: member,
          agentId,
          state: ended?.state ?? 'stopped',
          mode,
          backendType,
          usage,
          color,
          model,
          detail: ended?.reason,
        }
      })
      const usage = members.reduce((sum, member) => addUsage(sum, member.usage), run?.formerUsage ?? NO_USAGE)
      return { team: name, running: false, goal: run?.goal, status: run?.status, members, usage, sections: {} }
    },
    lastRun() {
      const { number, startedAt, status, reason } = readTeamFile(fs, paths)?.run ?? {}
      if (!number || startedAt === undefined) return undefined
      const text = lastWords(fs, transcriptPath(paths, LEAD), number)
      return { startedAt, reason: status && reason, text, denied: [...readLog(fs, deniedPath(paths), deniedCall)] }
    },
    pending: () => readPending(fs, paths),
    audit: () => readLog(fs, auditPath(paths), auditEntry),
    auditHash: () => lastLink(fs, auditPath(paths))?.hash,
    history(member, query) {
      // A former member has only its transcript. This also spares parsing a large roster for each page.
      if (/^[^/.]+$/.test(member) && fs.existsSync(transcriptPath(paths, member)))
        return readPage(fs, transcriptPath(paths, member), query)
      const names = readTeamFile(fs, paths)?.members.map((record) => record.name) ?? []
      const found = names.find((known) => [nameKey(known), nameKey(`${known}@${name}`)].includes(nameKey(member)))
      if (found === undefined)
        throw new SwarmError('UNKNOWN_MEMBER', `No member is named "${member}". The team has: ${names.join(', ')}.`)
      return readPage(fs, transcriptPath(paths, found), query)
    },
    read: (file, schema, dir = stateDir(paths)) => readLog(fs, join(dir, `${encodeURIComponent(file)}.ndjson`), schema),
    async delete() {
      const disk = createDisk({ fs, redact: (text) => text, warn: ignore }, ignore)
      await lockTeam(system, paths, name)
      for (const path of [paths.tasks, paths.team]) disk.remove(path)
    },
  }
}
