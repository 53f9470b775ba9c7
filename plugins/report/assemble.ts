import { messageOf, type StoredTeam } from '../../core/index.js'
import { storedLandings } from '../../lib/landings.js'
import { finalCheckSince } from '../../lib/report/checks.js'
import type { Report, RunFacts } from '../../lib/report/shape.js'
import type { Sources } from '../../lib/report/sources.js'
import { withLandings } from './facts.js'

/** Adds what is so now to a run's facts. A repo that can't be read costs the report only git's part. */
export async function reportOn(
  team: StoredTeam,
  sources: Sources,
  facts: RunFacts,
  { isCurrent, running, earlier }: Pick<Report, 'isCurrent' | 'running' | 'earlier'>,
): Promise<Report> {
  const warnings: string[] = []
  const warn = (what: string) => (error: unknown) => void warnings.push(`${what} ${messageOf(error)}`)
  const work = await sources.work(team).catch(warn('The repo could not be read.'))
  const now = isCurrent ? work : undefined
  const [unrecorded = [], merging, unlanded = []] = await Promise.all([
    work?.unrecorded().catch(warn('Some landings may be missing.')),
    now?.merging().catch(warn('It is not known what awaits merging.')),
    now?.unlanded().catch(warn('It is not known what has not landed.')),
  ])

  // Git's times are whole seconds.
  const [from, to] = [facts.startedAt - (facts.startedAt % 1000), isCurrent ? Infinity : facts.activeAt + 1000]
  const undoneSince = new Set(isCurrent ? [] : storedLandings(team).flatMap(({ id, undoneAt }) => (undoneAt ? id : [])))
  const recorded = new Set(facts.landings.map(({ id }) => id))
  const landings = [
    ...unrecorded.filter(({ id, at }) => at >= from && at <= to && !recorded.has(id)),
    ...facts.landings.map((landing) => (undoneSince.has(landing.id) ? { ...landing, undone: true } : landing)),
  ]
  const pending = (isCurrent ? team.pending() : []).map(({ id, workerName: member, toolName, description }) => {
    return { id, member, toolName, description }
  })
  const report = {
    ...facts,
    tasks: withLandings(facts.tasks, landings),
    landings,
    isCurrent,
    running: isCurrent && running,
    pending,
    unlanded,
    unmerged: merging?.unmerged,
    branches: merging?.branches ?? [],
    warnings,
    earlier,
  }
  if (!isCurrent) return { ...report, next: [] }
  return { ...report, next: nextSteps(report, work !== undefined, finalCheckSince(team, facts.startedAt)?.command) }
}

const inShell = (word: string): string => (/^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)

const TO_RESUME: Partial<Record<Report['status'], string>> = {
  stopped: 'goes on from here',
  interrupted: 'goes on from here',
  failed: 'goes on from here, once the cause is mended',
  stalled: 'tries again, once the cause is mended',
  budget: 'goes on from here, once the limit is raised',
  needs_approval: 'tries again, once the config allows the calls that you agree with',
}

function nextSteps(report: Omit<Report, 'next'>, hasBranch: boolean, check: string | undefined): Report['next'] {
  const { status, running, pending, unlanded, unmerged, branches, warnings } = report
  const steps: Report['next'] = []
  const add = (command: string, why: string): void => void steps.push({ command, why })
  const resume = TO_RESUME[status]
  const flags = (pending.length > 0 ? ' --approvals wait' : '') + (check ? ` --check ${inShell(check)}` : '')
  if (running && pending.length > 0) add('swarm approvals', 'shows the requests that wait for you')
  if (status === 'running') add('swarm logs --follow', 'shows the work as it goes on')
  else if (resume && running) add('swarm attach', 'lets you steer the team, which is still running')
  else if (resume) add(`swarm up${flags}`, resume)
  if (unmerged) add('swarm merge --per-task', 'takes the landed work, as one commit for each task')
  if (unmerged) add('swarm diff', 'shows that work first')
  for (const branch of branches) add(`git switch ${inShell(branch)}`, 'checks out the work that you put on that branch')
  if (status !== 'running')
    for (const { member } of unlanded) add(`swarm diff ${member}`, 'shows work that has not landed')
  if (steps.length > 0) return steps
  if (running) add('swarm down', 'stops the team, which is idle')
  else if (hasBranch && warnings.length === 0)
    add('swarm clean', 'removes the worktrees and branches whose work you have')
  else add('swarm up "GOAL"', 'starts the next run')
  return steps
}
