import { join } from 'node:path'
import { messageOf, SwarmError, type StoredTeam, type Swarm } from '../../core/index.js'
import { runFacts, runSummary, type RunFacts, type RunSummary } from '../../lib/report/shape.js'
import type { Sources } from '../../lib/report/sources.js'
import { factsOf } from './facts.js'

// A run is kept by the host that replaces it. So it makes no difference how the run's own host ended, or how old that was.

const INDEX = 'index'
const folderOf = ({ paths }: StoredTeam): string => join(paths.team, 'reports')

/** Each line of the index is a whole summary, and the last of a run counts. */
const keptRuns = (team: StoredTeam): RunSummary[] => [
  ...new Map([...team.read(INDEX, runSummary, folderOf(team))].map((each) => [each.run, each])).values(),
]

/** Oldest first. A start that fails may keep a run and then not replace it, so that it is still the current one. */
export function earlierRuns(team: StoredTeam): RunSummary[] {
  const current = team.lastRun()?.startedAt
  return keptRuns(team).filter(({ startedAt }) => startedAt !== current)
}

export const currentRun = (team: StoredTeam, sources: Sources, running: boolean): RunFacts | undefined =>
  factsOf(team, sources, { run: (earlierRuns(team).at(-1)?.run ?? 0) + 1, running })

export function keptRun(team: StoredTeam, { run }: RunSummary): RunFacts {
  const [facts] = team.read(String(run), runFacts, folderOf(team))
  if (facts) return facts
  throw new SwarmError('STORAGE', `The report of run ${run} is missing from ${folderOf(team)}.`)
}

export function archiveRun(swarm: Swarm, team: StoredTeam, sources: Sources): void {
  try {
    const facts = currentRun(team, sources, false)
    const last = keptRuns(team).at(-1)
    // The start that failed may have cleared the tasks, so what it kept is the better account.
    if (!facts || (last?.run === facts.run && last.activeAt === facts.activeAt)) return
    swarm.store(String(facts.run), runFacts, folderOf(team)).replace([facts])
    swarm.store(INDEX, runSummary, folderOf(team)).append(runSummary.parse(facts))
  } catch (error) {
    // `--fresh` is the way out of damaged state, so damage must not stop it.
    if (!(error instanceof SwarmError && error.code === 'DAMAGED')) throw error
    swarm.emit({ type: 'notice', level: 'warning', text: `The last run's report was not kept. ${messageOf(error)}` })
  }
}
