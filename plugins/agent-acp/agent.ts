import type { McpServer, PromptResponse, SessionUpdate } from '@agentclientprotocol/sdk'
import * as z from 'zod'
import {
  renderMail,
  textOf,
  type Agent,
  type MemberRuntime,
  type StepUsage,
  type Swarm,
  type Turn,
} from '../../core/index.js'
import { briefing, cutOffNote, markOf } from './past.js'
import { startProcess, type AgentProcess, type Listener } from './process.js'
import { openSession } from './session.js'
import type { Settings } from './settings.js'
import { serveTools } from './tool-server.js'
import { Work } from './work.js'

const IDLE_CHECKS = 10
const CANCEL_MS = 5000
// An agent that is refused again and again is left to end its turn.
const MAX_PROMPTS = 10
const CUT_SHORT: Record<string, string> = {
  max_tokens: "[This turn was cut off at the model's output limit.]",
  max_turn_requests: "[This turn was cut off at the agent's limit of model calls.]",
  refusal: '[The agent refused to go on.]',
  cancelled: '[This turn was cut short: the agent cancelled it.]',
}
const tokens = z
  .number()
  .nullish()
  .transform((count) => count ?? 0)
const reported = z.object({
  inputTokens: tokens,
  outputTokens: tokens,
  cachedReadTokens: tokens,
  cachedWriteTokens: tokens,
  totalTokens: tokens,
})

/** The process starts at the first turn: an idle member costs nothing, and by then its worktree is there. */
export function createAgent(swarm: Swarm, member: MemberRuntime, settings: Settings): Agent {
  let session: { process: AgentProcess; sessionId: string } | undefined
  let server: McpServer | undefined
  /** Set only during a prompt, so that the replay of a loaded session goes nowhere. */
  let work: Work | undefined
  let lastTurn: Promise<unknown> = Promise.resolve()
  /** What the session has cost, by the agent's account and as counted so far. */
  const cost = { told: 0, counted: 0 }

  const warn = (text: string): void => swarm.emit({ type: 'notice', level: 'warning', member: member.spec.name, text })

  const listener: Listener = {
    update(update) {
      if (update.sessionUpdate === 'usage_update' && update.cost?.currency === 'USD') cost.told = update.cost.amount
      const { askingMode: modeId } = settings
      if (session && modeId && leavesMode(update, modeId)) {
        const { process, sessionId } = session
        process.agent
          .request('session/set_mode', { sessionId, modeId })
          .catch(() => process.kill('left its asking mode.'))
      }
      work?.update(update)
    },
    permission: async (request) => work?.permission(request) ?? { outcome: { outcome: 'cancelled' } },
  }

  /** Returns what the first prompt must begin with. */
  async function open(turn: Turn): Promise<string[]> {
    const history = await turn.history()
    const earlier = history.map(markOf).findLast(Boolean)
    const tools = turn.tools.filter(({ side }) => side === 'host')
    server ??= await serveTools(member, tools, async (name, input, gone) => {
      if (!tools.some((tool) => tool.name.toLowerCase() === name.toLowerCase()))
        return { text: `There is no tool named "${name}".`, isError: true }
      return work?.callTool(name, input, gone) ?? { text: 'Your turn is over.', isError: true }
    })
    member.signal.throwIfAborted()
    const process = startProcess(swarm, settings, member.spec, listener)
    member.onClose(() => process.kill())
    const { sessionId } = await openSession(process, settings, {
      cwd: member.spec.cwd,
      mcpServers: [server],
      sessionId: earlier?.sessionId,
    })
    const isLoaded = sessionId === earlier?.sessionId
    cost.told = cost.counted = isLoaded ? earlier.costUsd : 0
    session = { process, sessionId }
    return [isLoaded ? '' : briefing(turn.instructions, history), turn.resumed ? cutOffNote(history) : '']
  }

  async function prompt(
    turn: Turn,
    current: Work,
    text: string,
    { process, sessionId }: NonNullable<typeof session>,
  ): Promise<PromptResponse> {
    turn.signal.throwIfAborted()
    const { idleTimeoutMs } = settings
    let deadline: NodeJS.Timeout | undefined
    const cancel = (): void => {
      process.agent.notify('session/cancel', { sessionId }).catch(() => {})
      deadline = setTimeout(() => void process.kill(), CANCEL_MS)
    }
    // Silence is counted in checks, not read off the clock, which runs on while a laptop sleeps.
    let silence = { since: current.silentSince, checks: 0 }
    const watch = setInterval(() => {
      const since = current.silentSince
      silence = { since, checks: since !== undefined && since === silence.since ? silence.checks + 1 : 0 }
      if (silence.checks >= IDLE_CHECKS)
        void process.kill(
          `said nothing for ${idleTimeoutMs / 1000} s, and was ended. If its commands take that long, raise \`idleTimeoutMs\`.`,
        )
    }, idleTimeoutMs / IDLE_CHECKS)
    turn.signal.addEventListener('abort', cancel)
    work = current
    try {
      return await process.answer(
        process.agent.request('session/prompt', { sessionId, prompt: [{ type: 'text', text }] }),
      )
    } finally {
      work = undefined
      turn.signal.removeEventListener('abort', cancel)
      clearTimeout(deadline)
      clearInterval(watch)
    }
  }

  function usageOf(response: PromptResponse): StepUsage {
    const { inputTokens, outputTokens, cachedReadTokens, cachedWriteTokens, totalTokens } = reported.parse(
      Object(Object(response).usage),
    )
    // A total that has fallen was counted from zero again by a new process.
    const costUsd = cost.told - (cost.told < cost.counted ? 0 : cost.counted)
    cost.counted = cost.told
    return {
      // Some agents leave cached tokens out of the input, but none out of the total.
      inputTokens: Math.max(inputTokens, totalTokens - outputTokens),
      outputTokens,
      cachedInputTokens: cachedReadTokens,
      cacheWriteTokens: cachedWriteTokens,
      costUsd: costUsd || undefined,
    }
  }

  /** Kept until an agent has been sent it, should a turn end before its prompt. */
  let unsent: string[] = []

  async function takeTurn(turn: Turn): Promise<string> {
    const last = turn.resumed ? (await turn.history()).at(-1) : undefined
    if (last?.kind === 'reply' && markOf(last)?.isTurnOver) return textOf(last.parts)
    if (!session?.process.isRunning()) unsent = await open(turn)
    for (const { name, text } of await turn.runCalls(turn.openCalls))
      unsent.push(`Your ${name} call has ended: ${text}`)
    const current = new Work(turn, member, settings, warn)
    const said: string[] = []
    for (let count = 1; session; count++) {
      const mark = (isTurnOver: boolean) => ({
        acp: { sessionId: session?.sessionId, costUsd: cost.counted, isTurnOver },
      })
      const mail = await turn.step()
      const text = [...unsent.splice(0), renderMail(mail?.messages ?? [])].filter(Boolean).join('\n\n')
      if (!text) break
      await turn.say('', mark(false))
      const response = await prompt(turn, current, text, session)
      const words = current.takeText()
      await turn.endStep({ usage: usageOf(response) })
      unsent = await current.takeNews()
      const isOver = unsent.length === 0 || count === MAX_PROMPTS
      // Some agents cancel at a refusal, and go on once they are told its reason.
      const isOurDoing = response.stopReason === 'cancelled' && (turn.signal.aborted || !isOver)
      const cut = isOurDoing ? undefined : CUT_SHORT[response.stopReason]
      const reply = [words, cut].filter(Boolean).join('\n')
      said.push(reply)
      await turn.say(reply, mark(isOver))
      if (isOver) break
    }
    return said.filter((text) => text.trim()).join('\n')
  }

  return {
    turn(turn) {
      // An interrupted prompt must have ended before the next begins.
      const result = lastTurn.then(() => takeTurn(turn))
      lastTurn = result.catch(() => {})
      return result
    },
  }
}

/** An agent tells its mode by itself, or among its config options. */
function leavesMode(update: SessionUpdate, modeId: string): boolean {
  if (update.sessionUpdate === 'current_mode_update') return update.currentModeId !== modeId
  if (update.sessionUpdate !== 'config_option_update') return false
  const modes = update.configOptions.filter(({ category }) => category === 'mode')
  return modes.length > 0 && modes.every(({ currentValue }) => currentValue !== modeId)
}
