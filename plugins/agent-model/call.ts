import type { LanguageModelV3, LanguageModelV3CallOptions } from '@ai-sdk/provider'
import { SwarmError, type MemberSpec, type Turn } from '../../core/index.js'
import { backOffMs, readFailure } from './failure.js'
import { readReply, type Reply } from './reply.js'

// A server that has never answered is more likely a wrong address than an outage.
const TRIES_WHEN_NEVER_REACHED = 4
const reached = new WeakSet<LanguageModelV3>()

/** With a reply, the step is still open. Otherwise it has ended, and the next waits for as long as the provider needs. */
export type Call = (
  request: LanguageModelV3CallOptions,
  onText: (text: string) => void,
) => Promise<{ reply?: Reply; overflow?: string }>

export function callsFor(model: LanguageModelV3, spec: MemberSpec, turn: Turn): Call {
  let failures = 0
  return async (request, onText) => {
    try {
      const reply = await readReply((await model.doStream(request)).stream, onText)
      reached.add(model)
      failures = 0
      return { reply }
    } catch (cause) {
      turn.signal.throwIfAborted()
      const { kind, message, waitMs } = readFailure(cause)
      const error = `${spec.model}: ${message}`
      const isWorthWaiting =
        kind === 'limited' ||
        (kind === 'unreachable' && (reached.has(model) || failures + 1 < TRIES_WHEN_NEVER_REACHED))
      await turn.endStep({ error, retryMs: isWorthWaiting ? (waitMs ?? backOffMs(failures)) : undefined })
      failures++
      if (isWorthWaiting) return {}
      if (kind === 'overflow') return { overflow: error }
      throw new SwarmError('MODEL', error, { cause })
    }
  }
}
