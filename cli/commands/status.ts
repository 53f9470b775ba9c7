import { messageOf, type StoredTeam, type TeamStatus } from '../../core/index.js'
import { findTeam } from '../../system/find-team.js'
import { connectToHost } from '../../lib/host/client.js'
import { awaiting, OUTCOMES } from '../../lib/report/outcome.js'
import { sources } from '../../plugins/standard-report.js'
import { print } from '../exit.js'
import { unlessDisconnected } from '../host.js'
import { indent, oneLine, table, USAGE_HEADS, usageCells } from '../../lib/table/index.js'

const MAX_DETAIL_CHARS = 80

export async function status({ json }: { json?: boolean }): Promise<void> {
  const team = findTeam()
  if (!team) {
    const usage = { inputTokens: 0, cachedInputTokens: 0, outputTokens: 0, steps: 0 }
    const none = { team: null, running: false, members: [], usage, sections: {} }
    return void print(json ? JSON.stringify(none) : 'No team has run in this project. `swarm up` starts one.')
  }
  const host = await connectToHost(team)
  const current = (await host?.request('status').catch(unlessDisconnected)) ?? team.status()
  print(json ? JSON.stringify(current) : describe(current, team.pending().length, await standing(team, current)))
}

/** In a line: how the run ended, and what awaits merging. */
async function standing(team: StoredTeam, { status: outcome, running }: TeamStatus): Promise<string> {
  const run = team.lastRun()
  if (!run) return ''
  const cause = outcome && outcome !== 'needs_approval' && run.reason ? ` (${oneLine(short(run.reason))})` : ''
  const merging = await sources
    .work(team)
    .then(async (work) => {
      const unmerged = (await work?.merging())?.unmerged
      return unmerged ? `${awaiting(unmerged)}: \`swarm merge\` takes the work. ` : work && 'Nothing awaits merging. '
    })
    .catch((error: unknown) => `It is not known what awaits merging (${oneLine(messageOf(error))}). `)
  return `The run ${OUTCOMES[outcome ?? (running ? 'running' : 'interrupted')]}${cause}. ${merging ?? ''}\`swarm report\` tells more.`
}

const short = (text: string): string =>
  text.length > MAX_DETAIL_CHARS ? `${text.slice(0, MAX_DETAIL_CHARS).toWellFormed()}…` : text

function describe(
  { team, running, goal, status: outcome, members, usage, sections }: TeamStatus,
  pending: number,
  line: string,
): string {
  const rows = members.map(({ name, state, mode, backendType, node, usage: spent, detail = '' }) => [
    name,
    state,
    mode,
    node ? `${backendType} on ${node}` : backendType,
    ...usageCells(spent),
    state === 'failed' ? detail : short(detail),
  ])
  return [
    `Team ${team} is ${running ? 'running' : 'not running'}${outcome ? ` (${outcome})` : ''}.${goal ? `\nGoal:\n${indent(goal)}` : ''}`,
    table([
      ['MEMBER', 'STATE', 'MODE', 'BACKEND', ...USAGE_HEADS, ''],
      ...rows,
      ['total', '', '', '', ...usageCells(usage)],
    ]),
    ...Object.entries(sections).map(([title, { text }]) => `${oneLine(title)}:\n${indent(text)}`),
    pending > 0 && `Waiting for approval: ${pending}. \`swarm approvals\` shows what.`,
    line,
  ]
    .filter(Boolean)
    .join('\n\n')
}
