import type { LanguageModelV3, LanguageModelV3CallOptions } from '@ai-sdk/provider'
import { SwarmError, type MemberSpec, type Turn } from '../../core/index.js'
import { backOffMs, readFailure } from './failure.js'
import { readReply, type Reply } from './reply.js'

// A server that has never answered is more likely a wrong address than an outage.
const TRIES_WHEN_NEVER_REACHED = 4
const TRIES_WHEN_MALFORMED = 3
const reached = new WeakSet<LanguageModelV3>()

/**
 * With a reply, the step is still open. Otherwise it has ended, and the next waits for as long as the provider needs.
 * `mend` gets the provider's words for a refusal, and says whether the next request will be without its cause.
 */
export type Call = (
  request: LanguageModelV3CallOptions,
  onText: (text: string) => void,
  mend?: (error: string) => boolean,
) => Promise<{ reply?: Reply; overflow?: string }>

export function callsFor(model: LanguageModelV3, spec: MemberSpec, turn: Turn): Call {
  let failures = 0
  let malformed = 0

  async function onFailure(cause: unknown, mend?: (error: string) => boolean): ReturnType<Call> {
    turn.signal.throwIfAborted()
    const { kind, message, waitMs, isRateLimit } = readFailure(cause)
    const error = `${spec.model}: ${message}`
    // Local servers refuse an image with a 500, and a rate limit may be one on images.
    const isMended = kind !== 'overflow' && !isRateLimit && mend?.(message)
    const isWorthWaiting =
      !isMended &&
      (kind === 'limited' ||
        (kind === 'unreachable' && (reached.has(model) || failures + 1 < TRIES_WHEN_NEVER_REACHED)))
    await turn.endStep({ error, retryMs: isWorthWaiting ? (waitMs ?? backOffMs(failures)) : undefined })
    failures++
    if (isMended || isWorthWaiting) return {}
    if (kind === 'overflow') return { overflow: error }
    throw new SwarmError('MODEL', error, { cause })
  }

  return async (request, onText, mend) => {
    let reply: Reply
    try {
      reply = await readReply((await model.doStream(request)).stream, onText)
    } catch (cause) {
      return onFailure(cause, mend)
    }
    reached.add(model)
    failures = 0
    malformed = reply.finish === 'error' ? malformed + 1 : 0
    if (malformed === 0) return { reply }
    const error = `${spec.model}: The provider ended its reply with an error, such as a malformed tool call.`
    await turn.endStep({ usage: reply.usage, error })
    if (malformed < TRIES_WHEN_MALFORMED) return {}
    throw new SwarmError('MODEL', error)
  }
}
