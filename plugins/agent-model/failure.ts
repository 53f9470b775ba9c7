import * as z from 'zod'
import { BrokenStream } from './reply.js'

/**
 * - `limited`: the provider is busy or down, so wait.
 * - `unreachable`: nothing answered, which is an outage if it has answered before.
 * - `overflow`: the history is longer than the model takes.
 * - `final`: asking again would give the same.
 */
export interface Failure {
  kind: 'limited' | 'unreachable' | 'overflow' | 'final'
  message: string
  /** How long the provider asked us to wait. */
  waitMs?: number
  /** Set for a rate limit, as against an outage. */
  isRateLimit?: boolean
}

// An APICallError, or the bare object that a provider sends in a stream. Read by shape, since each package has its own class.
const loose = <Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> =>
  schema.optional().catch(undefined)
const detail = { message: loose(z.string()), type: loose(z.string()), code: loose(z.union([z.string(), z.number()])) }
const shape = z
  .object({
    ...detail,
    name: loose(z.string()),
    url: loose(z.string()),
    statusCode: loose(z.number()),
    isRetryable: loose(z.boolean()),
    responseHeaders: loose(z.record(z.string(), z.string())),
    responseBody: loose(z.string()),
    error: loose(z.object(detail)),
    cause: loose(z.object(detail)),
  })
  .catch(({ input }) => ({ message: String(input) }) as never)

const OVERFLOW =
  /(prompt|input) (is )?too long|model token limit|max_new_tokens. must be|maximum model length|context.(length|window|limit|size)|input token count.*exceeds|maximum.{0,20}(prompt|input) length|request_too_large|reduce the length/i
// OpenAI's 429 for one request that is larger than a whole minute's allowance.
const PAST_ALLOWANCE = /tokens must be reduced/i
// Whatever their status asks for, no wait mends these: no credit, a quota of nothing, a model too large for its machine.
const HOPELESS = /insufficient_quota|credit balance|billing_not_active|\blimit: 0(?!\.?\d)|requires more system memory/i
// OpenRouter's words for every error from upstream. The cause is elsewhere in the body.
const VAGUE = 'Provider returned error'
const BUSY = /overloaded|rate.?limit|server_error|api_error|timeout|unavailable/i
const DROPPED = /terminated|fetch failed|socket|ECONN|ETIMEDOUT|EPIPE|UND_ERR|ended without a finish/i

export function readFailure(thrown: unknown): Failure {
  const error = shape.parse(thrown)
  const { code, type, message: words } = error.error ?? error
  const given = error.statusCode ?? (typeof code === 'number' ? code : undefined)
  // A failure partway through a stream carries the 200 that the stream began with.
  const status = given !== undefined && given >= 400 ? given : undefined
  const said = (words !== VAGUE && words) || error.responseBody?.slice(0, 500) || String(words || type || 'no message')
  const all = [said, type, code, error.responseBody, error.cause?.message, error.cause?.code].join(' ')
  const where = status === 404 && error.url ? ` from ${error.url}` : ''
  const message = status ? `HTTP ${status}${where}: ${said}` : said

  const isRateLimit = status === 429
  if (status === 413 || (isRateLimit ? PAST_ALLOWANCE : OVERFLOW).test(all)) return { kind: 'overflow', message }
  if (HOPELESS.test(all)) return { kind: 'final', message, isRateLimit }
  if (status)
    return [408, 409, 429].includes(status) || status >= 500
      ? { kind: 'limited', message, waitMs: waitOf(error), isRateLimit }
      : { kind: 'final', message }
  if (given === undefined && error.url && error.isRetryable)
    return { kind: 'unreachable', message: `${error.url}: ${said}` }
  if (thrown instanceof BrokenStream || DROPPED.test(all)) return { kind: 'unreachable', message }
  return { kind: error.isRetryable || BUSY.test(all) ? 'limited' : 'final', message }
}

const LONGEST_WAIT_MS = 60 * 60_000
const SHORTEST_WAIT_MS = 100

function waitOf({ responseHeaders: headers = {}, responseBody = '' }: z.infer<typeof shape>): number | undefined {
  const after = headers['retry-after'] ?? ''
  const waits = [
    Number.parseFloat(headers['retry-after-ms'] ?? ''),
    /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now(),
    Number(/"retryDelay":\s*"([\d.]+)s"/.exec(responseBody)?.[1]) * 1000,
  ]
  const wait = waits.find((ms) => !Number.isNaN(ms))
  return wait === undefined ? undefined : Math.min(Math.max(wait, SHORTEST_WAIT_MS), LONGEST_WAIT_MS)
}

/** For a provider that names no delay: 1 s, doubling to a minute, a little spread. */
export const backOffMs = (attempt: number): number =>
  Math.round(Math.min(1000 * 2 ** attempt, 60_000) * (1 + Math.random() / 4))
