import nodeFs from 'node:fs'
import type { FileSystem, StoredTeam } from '../../core/index.js'
import { storedTasks } from '../task.js'
import { boardOf } from './board.js'
import { readHistory } from './history.js'
import { briefItem } from './items.js'
import { answerNotice } from './notices.js'
import { readAnswered, readPast, type Files } from './past.js'
import { memberRow, requestRow, teamRow } from './rows.js'
import type { HistoryPart, TeamView } from './shape.js'
import { wordingOf } from './text.js'

/** The view of a team that no host runs. Its files were redacted as they were written. */
export function storedView(team: StoredTeam, fs: FileSystem = nodeFs): TeamView {
  const wording = wordingOf(fs, team)
  const files: Files = { fs, paths: team.paths, pagesOf: (name) => (query) => team.history(name, query) }
  const { goal, status = 'interrupted', usage, members } = team.status()
  const run = team.lastRun()
  const answered = readAnswered(files, run?.startedAt ?? 0)
  const outcome = run && { status, reason: run.reason }
  return {
    team: teamRow({ name: team.name, goal, usage, refusesRequests: false, running: false, outcome }, wording),
    members: members.map((member) => memberRow(member, wording)),
    pending: team.pending().map((request) => requestRow(request, wording)),
    answered: answered.map(({ request }) => requestRow(request, wording)),
    feed: readPast(files, members, answered.map(answerNotice)).map((happening) => briefItem(happening, wording)),
    board: boardOf(storedTasks(team), wording.redact),
  }
}

/** A page of a member's history, in which each call has its result. Without `before`, the newest. */
export const storedHistory = (
  team: StoredTeam,
  member: string,
  before?: number,
  fs: FileSystem = nodeFs,
): HistoryPart => readHistory((query) => team.history(member, query), wordingOf(fs, team), member, before)
