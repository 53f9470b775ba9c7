import type { LanguageModelV3 } from '@ai-sdk/provider'
import { SwarmError, textOf, type MemberSpec, type Secrets, type Turn } from '../../core/index.js'
import { callsFor, type Server } from './call.js'
import { compact } from './compact.js'
import type { Context } from './context.js'
import { cutOf, marked, markOf } from './cut-short.js'
import type { Omissions } from './omissions.js'
import type { Place } from './places.js'
import { requestsFor } from './request.js'

const TRIES_WHEN_CUT_SHORT = 4
const FILTERED = "The provider's content filter ended the reply."

// Contexts up to this many characters need no place: a thousand of them are still small.
const SMALL_CONTEXT = 50_000

interface Parts {
  spec: MemberSpec
  model: LanguageModelV3
  server: Server
  context: Context
  omissions: Omissions
  place: Place
  /** Hides the credentials in a reply, before it goes back to the model. */
  mask?: Secrets['mask']
}

/** One turn: read the mail, call the model, run its calls, and again, until a whole reply makes no call. */
export async function takeTurn(
  turn: Turn,
  { spec, model, server, context, omissions, place, mask }: Parts,
): Promise<string> {
  // Only the context holds the history, so that a compaction or a drop frees it.
  context.add([...(await turn.history()), ...(await turn.runCalls(turn.openCalls))])
  const last = context.entries.at(-1)
  // The last host ended between the turn's last reply and its report.
  if (turn.resumed && last?.kind === 'reply' && !markOf(last)) return textOf(last.parts)
  const request = requestsFor(model, spec, turn)
  const call = callsFor(model, spec, turn, server)
  const mend = (error: string): boolean => omissions.learn(error, context.messages)
  let refusal: string | undefined
  // A compaction is followed by a call, however little it freed.
  let isCompacted = false
  let cuts = 0

  for (;;) {
    place.setBusy(isCompacted)
    const queued = !isCompacted && context.size > SMALL_CONTEXT && place.claim(turn.signal)
    if (queued) await queued
    const mail = await turn.step({ takeMail: !isCompacted })
    place.setBusy(true)
    if (context.isDropped) context.replace(await turn.history())
    else if (mail) context.add([mail])
    const unfinished = markOf(context.entries.at(-1))
    // The note that follows such a reply is missing, as in a transcript that was stored without one.
    if (unfinished) {
      if (++cuts > TRIES_WHEN_CUT_SHORT) throw new SwarmError('MODEL', `${spec.model}: ${unfinished.mark}`)
      await turn.endStep({ note: unfinished.note })
      isCompacted = false
      continue
    }
    // A plugin took the mail that began this turn.
    if (context.messages.length === 0 || context.messages.at(-1)?.role === 'assistant') return ''
    if (!isCompacted && (refusal || context.size > context.room)) {
      const count = context.messages.length
      await compact({ turn, context, call, refusal, settings: request('', []) })
      if (context.messages.length !== count) omissions.forget()
      isCompacted = true
      continue
    }
    const { reply, overflow } = await call(
      request(context.instructions, omissions.apply(context.messages)),
      turn.stream,
      mend,
    )
    refusal = overflow
    isCompacted = false
    if (!reply) continue
    const { usage, finish } = reply
    if (!reply.isEstimate) context.counted(usage.inputTokens)
    if (finish === 'content-filter') {
      // It stays out of the history, where it would be refused again. A teammate's lead can still find another way.
      await turn.endStep({ usage, error: `${spec.model}: ${FILTERED}` })
      if (spec.isLead) throw new SwarmError('MODEL', `${spec.model}: ${FILTERED}`)
      return `[${FILTERED}]`
    }
    const cut = cutOf(reply, context.entries, cuts > 0, turn.tools)
    cuts = cut ? cuts + 1 : 0
    const calls = reply.parts.filter((part) => part.type === 'call')
    // A call that was cut off gets an error for its result, and needs no note.
    const needsNote = cut && calls.length === 0
    const parts = needsNote ? marked(reply.parts, cut) : reply.parts
    await turn.endStep({ reply: parts, usage, note: needsNote ? cut.note : undefined })
    if (!cut && calls.length === 0) return textOf(parts)
    place.setBusy(false)
    // Reasoning is signed, and must go back as it came.
    const kept = parts.map((part) => (part.type === 'reasoning' ? part : (mask?.(part) ?? part)))
    context.add([{ kind: 'reply', at: 0, parts: kept }, ...(await turn.runCalls(calls))])
    if (cut && cuts >= TRIES_WHEN_CUT_SHORT)
      throw new SwarmError('MODEL', `${spec.model}: ${cuts} replies in a row were cut short. ${cut.reason}`)
  }
}
