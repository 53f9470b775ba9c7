import * as z from 'zod'
import { errorText } from './error-text.js'
import { BrokenStream } from './reply.js'

/**
 * - `limited`: the provider is busy or down, so wait.
 * - `unreachable`: nothing answered, which is an outage if it has answered before.
 * - `unclear`: the server failed at this request, and may or may not fail at others.
 * - `overflow`: the history is longer than the model takes.
 * - `final`: asking again would give the same.
 */
export interface Failure {
  kind: 'limited' | 'unreachable' | 'unclear' | 'overflow' | 'final'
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
    /** A piece of a stream that the provider's package could not read. */
    value: z.unknown().optional(),
    error: loose(z.object(detail)),
    cause: loose(z.object(detail)),
  })
  .catch(({ input }) => ({ message: String(input) }) as never)

const OVERFLOW =
  /(prompt|input) (is )?too long|model token limit|max_new_tokens. must be|maximum model length|context.(length|window|limit|size)|input token count.*exceeds|maximum.{0,20}(prompt|input) length|request_too_large|reduce the length/i
// OpenAI's 429 for one request that is larger than a whole minute's allowance.
const PAST_ALLOWANCE = /tokens must be reduced/i
// Whatever their status asks for, no wait mends these: no credit, a spending cap, a quota of nothing, a model too large for its machine.
const HOPELESS =
  /insufficient_quota|credit balance|credits are depleted|spend(ing)?[ _](cap|limit)|billing_not_active|\blimit: 0(?!\.?\d)|requires more system memory/i
const BUSY = /overloaded|rate.?limit|unavailable/i
const BROKEN = /server_error|api_error|timeout/i
// The server took the request and then hung up, as one does that the request has crashed.
const HUNG_UP = /other side closed|socket hang up|ECONNRESET/i
const DROPPED = /terminated|socket|ECONN|ETIMEDOUT|EPIPE|UND_ERR|ended without a finish/i

export function readFailure(thrown: unknown): Failure {
  const error = shape.parse(thrown)
  const { code, type, message: words } = error.error ?? error
  const given = error.statusCode ?? (typeof code === 'number' ? code : undefined)
  // A failure partway through a stream carries the 200 that the stream began with.
  const status = given !== undefined && given >= 400 ? given : undefined
  const said =
    // For a body that it does not expect, a provider's package gives only the status's name.
    (status && errorText(error.responseBody)) || errorText(error.value) || words || errorText(thrown) || 'no message'
  const all = [said, type, code, error.responseBody, error.cause?.message, error.cause?.code].join(' ')
  const where = status === 404 && error.url ? ` from ${error.url}` : ''
  const message = status ? `HTTP ${status}${where}: ${said}` : said

  const isRateLimit = status === 429
  if (status === 413 || (isRateLimit ? PAST_ALLOWANCE : OVERFLOW).test(all)) return { kind: 'overflow', message }
  // An overload passes, whatever its header says of asking again at once.
  const isForbidden = error.responseHeaders?.['x-should-retry'] === 'false' && status !== 529
  if (isForbidden || HOPELESS.test(all)) return { kind: 'final', message, isRateLimit }
  if (status) return { kind: kindOf(status), message, waitMs: waitOf(error), isRateLimit }
  if (given === undefined && error.url && error.isRetryable)
    return { kind: HUNG_UP.test(all) ? 'unclear' : 'unreachable', message: `${error.url}: ${said}` }
  if (thrown instanceof BrokenStream) return { kind: 'unclear', message }
  if (/ECONNREFUSED|fetch failed/.test(all)) return { kind: 'unreachable', message }
  if (BUSY.test(all)) return { kind: 'limited', message }
  return { kind: error.isRetryable || DROPPED.test(all) || BROKEN.test(all) ? 'unclear' : 'final', message }
}

function kindOf(status: number): Failure['kind'] {
  if ([429, 503, 529].includes(status)) return 'limited'
  return status === 408 || status === 409 || status >= 500 ? 'unclear' : 'final'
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
  return wait === undefined ? undefined : Math.min(wait, LONGEST_WAIT_MS)
}

/** 1 s, doubling to a minute, a little spread. A delay that the provider names is kept, above a floor that doubles too. */
export function backOffMs(attempt: number, askedMs?: number): number {
  const doubled = (firstMs: number): number => Math.min(firstMs * 2 ** attempt, 60_000)
  if (askedMs !== undefined) return Math.max(askedMs, doubled(SHORTEST_WAIT_MS))
  return Math.round(doubled(1000) * (1 + Math.random() / 4))
}
