import type { LanguageModelV3, LanguageModelV3CallOptions } from '@ai-sdk/provider'
import { SwarmError, textOf, type HistoryEntry, type MemberSpec, type Turn } from '../../core/index.js'
import { backOffMs, readFailure } from './failure.js'
import { toMessages } from './prompt.js'
import { readReply, type Reply } from './reply.js'
import { requestsFor } from './request.js'

// A server that has never answered is more likely a wrong address than an outage.
const TRIES_WHEN_NEVER_REACHED = 4
const reached = new WeakSet<LanguageModelV3>()

const CUT_SHORT: Partial<Record<Reply['finish'], string>> = {
  length: "[This reply was cut off at the model's output limit.]",
  'content-filter': "[The provider's content filter ended this reply.]",
  error: '[The provider ended this reply with an error.]',
}

/** One turn: read the mail, call the model, run its calls, and again, until a reply makes no call. */
export async function takeTurn(turn: Turn, spec: MemberSpec, model: LanguageModelV3): Promise<string> {
  const history = await turn.history()
  history.push(...(await turn.runCalls(turn.openCalls)))
  const last = history.at(-1)
  // The last host ended between the turn's last reply and its report.
  if (turn.resumed && last?.kind === 'reply') return textOf(last.parts)
  const messages = toMessages(history)
  const request = requestsFor(model, spec, turn)
  const add = (...entries: HistoryEntry[]): void => void messages.push(...toMessages(entries))

  for (let failures = 0; ;) {
    const mail = await turn.step()
    if (mail) add(mail)
    // A plugin took the mail that began this turn.
    if (messages.length === 0 || messages.at(-1)?.role === 'assistant') return ''
    const reply = await callModel(turn, spec, model, request(turn.instructions, messages), failures)
    failures = reply ? 0 : failures + 1
    if (!reply) continue
    const { parts, usage, finish } = reply
    await turn.endStep({ reply: parts, usage })
    const calls = parts.filter((part) => part.type === 'call')
    if (calls.length === 0) return [textOf(parts), CUT_SHORT[finish]].filter(Boolean).join('\n')
    add({ kind: 'reply', at: 0, parts }, ...(await turn.runCalls(calls)))
  }
}

/** Gives nothing if the call should be made again. The next step then waits for as long as the provider needs. */
async function callModel(
  turn: Turn,
  spec: MemberSpec,
  model: LanguageModelV3,
  request: LanguageModelV3CallOptions,
  failures: number,
): Promise<Reply | undefined> {
  try {
    const reply = await readReply((await model.doStream(request)).stream, turn.stream)
    reached.add(model)
    return reply
  } catch (cause) {
    turn.signal.throwIfAborted()
    const { kind, message, waitMs } = readFailure(cause)
    const error = `${spec.model}: ${message}`
    const isWorthWaiting =
      kind === 'limited' || (kind === 'unreachable' && (reached.has(model) || failures + 1 < TRIES_WHEN_NEVER_REACHED))
    await turn.endStep({ error, retryMs: isWorthWaiting ? (waitMs ?? backOffMs(failures)) : undefined })
    if (isWorthWaiting) return undefined
    throw new SwarmError('MODEL', error, { cause })
  }
}
