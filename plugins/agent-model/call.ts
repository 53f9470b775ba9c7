import type { LanguageModelV3, LanguageModelV3CallOptions } from '@ai-sdk/provider'
import { SwarmError, type MemberSpec, type StepUsage, type Turn } from '../../core/index.js'
import { ask } from './ask.js'
import { withUsage } from './estimate.js'
import { backOffMs, readFailure } from './failure.js'
import { userText } from './prompt.js'
import type { Reply } from './reply.js'

// A server that has never answered is more likely a wrong address than an outage.
const TRIES_WHEN_NEVER_REACHED = 4
const TRIES_WHEN_MALFORMED = 3
// With the back-offs between them, these take 31 to 39 s.
const TRIES_WHEN_UNCLEAR = 6
// OpenAI takes no lower limit.
const PROBE = { prompt: [userText('Say OK.')], maxOutputTokens: 16 }

/** A member's view of its model's server. Outlives a turn. */
export interface Server {
  idleTimeoutMs: number
  /** Loads a model that the server has answered for, in any process of the team. Unset if it has never answered. */
  provenModel?: () => Promise<LanguageModelV3>
}

/**
 * With a reply, the step is still open. Otherwise it has ended, and the next waits for as long as the provider needs.
 * `mend` gets the provider's words for a refusal, and says whether the next request will be without its cause.
 */
export type Call = (
  request: LanguageModelV3CallOptions,
  onText: (text: string) => void,
  mend?: (error: string) => boolean,
) => Promise<{ reply?: Reply; overflow?: string }>

export function callsFor(model: LanguageModelV3, spec: MemberSpec, turn: Turn, server: Server): Call {
  let failures = 0
  let unclear = 0
  let malformed = 0

  /** A tiny request tells a server that is down from one that can't serve this member's request. */
  async function probe(): Promise<{ isDown: boolean; usage?: StepUsage }> {
    if (!server.provenModel) return { isDown: false }
    try {
      const reply = await ask(await server.provenModel(), { ...PROBE, abortSignal: turn.signal }, server.idleTimeoutMs)
      return { isDown: false, usage: withUsage(reply, PROBE).usage }
    } catch (cause) {
      return { isDown: readFailure(cause).kind !== 'final' }
    }
  }

  async function onFailure(cause: unknown, mend?: (error: string) => boolean): ReturnType<Call> {
    turn.signal.throwIfAborted()
    const { kind, message, waitMs, isRateLimit } = readFailure(cause)
    const error = `${spec.model}: ${message}`
    // Local servers refuse an image with a 500, and a rate limit may be one on images.
    const isMended = kind !== 'overflow' && !isRateLimit && mend?.(message)
    const isAlone = kind === 'unclear' && !isMended
    if (isAlone) unclear++
    else if (kind === 'unreachable') unclear = 0
    const { isDown, usage } = isAlone && unclear === TRIES_WHEN_UNCLEAR - 1 ? await probe() : {}
    if (isDown) unclear = 0
    const isWorthWaiting =
      !isMended &&
      (kind === 'limited' ||
        (kind === 'unclear' && unclear < TRIES_WHEN_UNCLEAR) ||
        (kind === 'unreachable' && (server.provenModel || failures + 1 < TRIES_WHEN_NEVER_REACHED)))
    const retryMs = isAlone ? Math.max(backOffMs(failures), waitMs ?? 0) : backOffMs(failures, waitMs)
    await turn.endStep({ error, usage, ...(isWorthWaiting && { retryMs, isAlone }) })
    failures++
    if (isMended || isWorthWaiting) return {}
    if (kind === 'overflow') return { overflow: error }
    throw new SwarmError('MODEL', isAlone ? `${error}\nThe same request failed ${failures} times.` : error, { cause })
  }

  return async (request, onText, mend) => {
    let reply: Reply
    try {
      reply = withUsage(await ask(model, request, server.idleTimeoutMs, onText), request)
    } catch (cause) {
      return onFailure(cause, mend)
    }
    for (const warning of reply.warnings) turn.warn(`${spec.model}: ${warning}`)
    failures = 0
    unclear = 0
    malformed = reply.finish === 'error' ? malformed + 1 : 0
    if (malformed === 0) return { reply }
    const error = `${spec.model}: The provider ended its reply with an error, such as a malformed tool call.`
    await turn.endStep({ usage: reply.usage, error })
    if (malformed < TRIES_WHEN_MALFORMED) return {}
    throw new SwarmError('MODEL', error)
  }
}
