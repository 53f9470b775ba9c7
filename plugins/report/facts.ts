import type { DeniedCall, StoredTeam } from '../../core/index.js'
import { storedLandings } from '../../lib/landings.js'
import { finalCheckSince, passedSince } from '../../lib/report/checks.js'
import type { Refusal, ReportedLanding, ReportedTask, RunFacts } from '../../lib/report/shape.js'
import type { Sources } from '../../lib/report/sources.js'
import { spendOf } from './spend.js'

/** The team's last run, from its files alone. */
export function factsOf(
  team: StoredTeam,
  sources: Sources,
  { run, running }: { run: number; running: boolean },
): RunFacts | undefined {
  const last = team.lastRun()
  if (!last) return undefined
  const { startedAt, reason, text, denied } = last
  const status = team.status()
  const passed = passedSince(team, startedAt)
  const records = storedLandings(team)
  const activeAt = Math.max(startedAt, ...status.members.map(({ name }) => team.history(name).entries.at(-1)?.at ?? 0))
  // A pass says nothing of what was done or undone after it.
  const check = finalCheckSince(
    team,
    records.reduce((latest, { undoneAt = 0 }) => Math.max(latest, undoneAt), activeAt),
  )
  const landings = records
    .filter(({ at }) => at >= startedAt)
    .map(({ undoneAt, ...landing }) => ({ ...landing, undone: undoneAt !== undefined }))
  const tasks = sources.tasks(team).map(({ id, subject, status: state, owner, blockedBy, note }) => {
    const checks = passed.get(id) ?? []
    return { id, subject, status: state, owner, blockedBy, note, files: [], checks, undone: false }
  })
  return {
    team: team.name,
    run,
    goal: status.goal,
    status: status.status ?? (running ? 'running' : 'interrupted'),
    reason,
    startedAt,
    activeAt,
    answer: text,
    check: status.status === 'done' && check?.hasPassed ? check.command : undefined,
    auditHash: team.auditHash(),
    tasks: withLandings(tasks, landings),
    landings,
    refused: refusalsOf(team, denied, startedAt),
    usage: status.usage,
    members: spendOf(status),
  }
}

/** A task that was opened again has several landings. */
export function withLandings(tasks: ReportedTask[], landings: ReportedLanding[]): ReportedTask[] {
  const byTask = new Map<string | undefined, ReportedLanding[]>()
  for (const landing of landings)
    if (landing.task) byTask.set(landing.task, [...(byTask.get(landing.task) ?? []), landing])
  return tasks.map((task) => {
    const own = byTask.get(task.id) ?? []
    const newest = own.at(-1)
    if (!newest) return task
    const files = new Set(own.filter(({ undone }) => newest.undone || !undone).flatMap((each) => each.files))
    return { ...task, files: [...files], checks: newest.checks, undone: newest.undone }
  })
}

const keyOf = (member: string, toolName: string, description: string): string => `${member} ${toolName} ${description}`

/** Each call once. One that was allowed later is left out, unless it still keeps the run from being done. */
function refusalsOf(team: StoredTeam, unasked: DeniedCall[], since: number): Refusal[] {
  const refusals = new Map<string, Refusal>()
  for (const { decidedAt, behavior, workerName: member, toolName, description, ...decision } of team.audit()) {
    if (decidedAt < since || decision.note) continue
    const key = keyOf(member, toolName, description)
    const { decidedBy: by, reason, rules = [] } = decision
    const times = (refusals.get(key)?.times ?? 0) + 1
    if (behavior === 'deny') refusals.set(key, { member, toolName, description, by, reason, rules, times })
    else refusals.delete(key)
  }
  for (const call of unasked) {
    const key = keyOf(call.member, call.toolName, call.description)
    refusals.set(key, { ...call, times: refusals.get(key)?.times ?? 1 })
  }
  return [...refusals.values()]
}
