import { SwarmError, type VerbContext } from '../../core/index.js'
import { runSummary, type RunSummary } from '../../lib/report/shape.js'
import type { Sources } from '../../lib/report/sources.js'
import { table, USAGE_HEADS, usageCells } from '../../lib/table/index.js'
import { currentRun, earlierRuns, keptRun } from './archive.js'
import { reportOn } from './assemble.js'
import { markdown, timeOf } from './markdown.js'
import { totalOf } from './spend.js'

const MAX_GOAL_CHARS = 60

export async function printReport(
  { run, list, json, ended }: { run?: string; list?: boolean; json?: boolean; ended?: boolean },
  { team: requireTeam, print }: VerbContext,
  sources: Sources,
): Promise<void> {
  if (list && run !== undefined) throw new SwarmError('USAGE', "Give a run's number or --list, not both.")
  const team = requireTeam()
  const running = !ended && (await team.hostPid()) !== undefined
  const current = currentRun(team, sources, running)
  const runs = [...earlierRuns(team), ...(current ? [runSummary.parse(current)] : [])]
  if (list) return print(json ? JSON.stringify(runs) : listOf(runs))

  if (runs.length === 0)
    throw new SwarmError('NOT_RUNNING', `Team ${team.name} has not run yet. \`swarm up\` starts it.`)
  const chosen = run === undefined ? runs.at(-1) : runs.find((each) => String(each.run) === run)
  if (!chosen)
    throw new SwarmError(
      'USAGE',
      `There is no run "${run}". The last is run ${runs.at(-1)?.run}, and \`swarm report --list\` shows them all.`,
    )
  const facts = chosen.run === current?.run ? current : keptRun(team, chosen)
  const earlier = runs.slice(0, runs.indexOf(chosen))
  const report = await reportOn(team, sources, facts, { isCurrent: facts === current, running, earlier })
  print(json ? JSON.stringify(report) : markdown(report))
}

const listOf = (runs: RunSummary[]): string =>
  table([
    ['RUN', 'STARTED', 'STATUS', ...USAGE_HEADS, 'GOAL'],
    ...runs.map(({ run, startedAt, status, usage, goal = '' }) => [
      String(run),
      timeOf(startedAt),
      status,
      ...usageCells(usage),
      goal.length > MAX_GOAL_CHARS ? `${goal.slice(0, MAX_GOAL_CHARS).toWellFormed()}…` : goal,
    ]),
    ['total', '', '', ...usageCells(totalOf(runs))],
  ])
