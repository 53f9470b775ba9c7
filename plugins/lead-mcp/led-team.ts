import { setTimeout as sleep } from 'node:timers/promises'
import { LEAD, messageOf, SwarmError, type Team, type ToolInfo, type ToolResult } from '../../core/index.js'
import { createReader } from './read-mail.js'
import type { Seat } from './seat.js'
import { isOffered, MAX_WAIT_MS, OUTSIDE_CONDUCT } from './tools.js'

/** A team that has started with the assistant as its lead. */
export interface LedTeam {
  team: Team
  briefing: string
  tools: ToolInfo[]
  /** Aborts once the host has ended, with an error that says why. */
  ended: AbortSignal
  /** Resolves at the same time. */
  done: Promise<void>
  call(name: string, input: unknown, signal: AbortSignal): Promise<ToolResult>
  readMail(waitMs: number, signal: AbortSignal): Promise<string>
}

export async function lead(team: Team, seat: Seat): Promise<LedTeam> {
  const life = new AbortController()
  const reader = createReader(team, seat)
  let isResumed = false
  let isEnding = (): boolean => false
  let queue: Promise<unknown> = Promise.resolve()

  team.hooks.onStart.tap('lead-mcp', ({ signal }) => void (isEnding = () => signal.aborted))
  team.hooks.onEvent.tap('lead-mcp', (event) => {
    if (event.type === 'started') isResumed = event.resumed
    if (event.type === 'member_changed' && event.member.name === LEAD && event.member.state === 'failed')
      team.end('failed', `The lead failed. ${event.member.detail}`)
  })
  const begun = new Promise<void>((resolve) => team.hooks.onRun.tap('lead-mcp', () => resolve()))
  const done = team.run(undefined, { approvals: 'wait', stay: true }).then(
    ({ status, reason }) => {
      const advice = `TeamCreate with team_name "${team.name}" resumes it${status === 'budget' ? ', once the user has raised the limit in the config' : ''}.`
      life.abort(
        new SwarmError(
          'NOT_RUNNING',
          `Team ${team.name} has ended as ${status}. ${reason ? `${reason} ` : ''}${advice}`,
        ),
      )
    },
    (error: unknown) => life.abort(error),
  )

  /** Whatever the team's end broke off fails with the reason for that end. */
  async function whileRunning<T>(work: () => Promise<T>): Promise<T> {
    try {
      life.signal.throwIfAborted()
      return await work()
    } catch (error) {
      if (isEnding()) await done
      throw life.signal.aborted ? life.signal.reason : error
    }
  }

  async function run(name: string, input: unknown, signal: AbortSignal): Promise<ToolResult> {
    const { turn } = await seat.open(team, life.signal)
    signal.throwIfAborted()
    if (!turn.tools.some((tool) => tool.name.toLowerCase() === name.toLowerCase() && isOffered(tool)))
      throw new SwarmError('UNKNOWN_TOOL', `The lead has no tool named ${JSON.stringify(name)}.`)
    return team.hold(turn.call(name, input))
  }

  async function call(name: string, input: unknown, signal: AbortSignal): Promise<ToolResult> {
    // One at a time, so that in the history each result follows its call.
    const result = queue
      .then(() => whileRunning(() => run(name, input, signal)))
      .catch((error: unknown): ToolResult => ({ text: messageOf(error), isError: true }))
    queue = result
    const over = new AbortController()
    const patience = sleep(MAX_WAIT_MS, undefined, { signal: AbortSignal.any([signal, over.signal]) })
    const answer = await Promise.race([result, patience.catch(() => undefined)])
    over.abort()
    if (answer) return answer
    void result.then(({ text, isError }) =>
      reader.owe(`Your ${name} call has ${isError ? 'failed' : 'ended'}: ${text}`),
    )
    return {
      text: `${name} is not over, and may be waiting for a person. Do not repeat it: ReadMail gives its result.`,
    }
  }

  await Promise.race([begun, done])
  const { turn } = await whileRunning(() => seat.open(team, life.signal))
  return {
    team,
    briefing: `Team ${team.name} has ${isResumed ? 'resumed. ReadMail gives what came meanwhile' : 'started'}.\n\n${turn.instructions}\n\n${OUTSIDE_CONDUCT}`,
    tools: turn.tools,
    ended: life.signal,
    done,
    call,
    readMail: (waitMs, signal) =>
      whileRunning(() => reader.read(Math.min(waitMs, MAX_WAIT_MS), AbortSignal.any([signal, life.signal]))),
  }
}
