import type * as z from 'zod'
import { problemsOf } from '../options.js'
import { codeOf, messageOf, SwarmError } from '../errors.js'
import { TAP_LIMIT_MS } from '../limits.js'
import { ignore, settlesWithin } from '../waiting.js'

// What each kind of hook wraps around a plugin's tap.

/** One tap's answer, and whose it is. */
export interface Answered<Answer> {
  plugin: string
  answer: Answer
}

export type Call = (...args: unknown[]) => unknown
export type Wrap = (plugin: string, tap: Call) => Call

const named = (plugin: string, cause: unknown): SwarmError =>
  new SwarmError(cause instanceof SwarmError ? cause.code : 'PLUGIN', `${plugin}: ${messageOf(cause)}`, { cause })

function parseAnswer<Answer>(hook: string, schema: z.ZodType<Answer>, value: unknown): Answer {
  const result = schema.safeParse(value)
  if (result.success) return result.data
  throw new Error(`Its ${hook} tap returned something that it may not (${problemsOf(result.error).join('; ')}).`)
}

type Done = (error: unknown, value?: unknown) => void

/**
 * Calls back with what `run` gives, once `accept` has passed it, or with what `recover` makes of a failure.
 * A sync tap makes no promise: under AsyncLocalStorage, promises are much of a step's cost.
 */
function settle(run: () => unknown, accept: Call, recover: Call, done: Done): void {
  function finish(hasFailed: boolean, outcome: unknown): void {
    let result: unknown
    try {
      result = hasFailed ? recover(outcome) : accept(outcome)
    } catch (error) {
      return hasFailed ? done(error) : finish(true, error)
    }
    done(null, result)
  }
  let value: unknown
  try {
    value = run()
  } catch (error) {
    return finish(true, error)
  }
  if (!isThenable(value)) return finish(false, value)
  value.then(
    (answer) => finish(false, answer),
    (error: unknown) => finish(true, error),
  )
}

export const isThenable = (value: unknown): value is PromiseLike<unknown> =>
  typeof (value as PromiseLike<unknown> | undefined)?.then === 'function'

export const naming =
  (hook: string, schema?: z.ZodType): Wrap =>
  (plugin, tap) => {
    const accept: Call = (answer) => (schema && answer !== undefined ? parseAnswer(hook, schema, answer) : undefined)
    const recover: Call = (error) => {
      throw codeOf(error) === 'ENDED' ? error : named(plugin, error)
    }
    return (...args) => {
      const done = args.pop() as Done
      settle(() => tap(...args), accept, recover, done)
    }
  }

/** For a hook that can't wait. An async tap refuses, since its own refusal would come too late. */
export const vetoing =
  (hook: string): Wrap =>
  (plugin, tap) =>
  (value) => {
    try {
      const result = tap(value)
      if (!isThenable(result)) return
      result.then(undefined, ignore)
      throw new Error(`Its ${hook} tap must not be async.`)
    } catch (error) {
      throw named(plugin, error)
    }
  }

export interface Collection<Answer> {
  schema: z.ZodType<Answer>
  /** Only a refusal may bail: after any other answer, a later plugin may still refuse. */
  isFinal(answer: Answer): boolean
  /** The answer of a tap that fails. Without this, the failure is thrown. */
  onFailure?(reason: string): Answer
}

export const collect =
  <Answer>(hook: string, { schema, isFinal, onFailure }: Collection<Answer>): Wrap =>
  (plugin, tap) =>
  (answers, args, done) => {
    function keep(answer: Answer): true | undefined {
      const kept = answers as Answered<Answer>[]
      kept.push({ plugin, answer })
      return isFinal(answer) || undefined
    }
    function run(): unknown {
      const value = tap(...(args as unknown[]))
      return isThenable(value) ? withinLimit(hook, Promise.resolve(value)) : value
    }
    function recover(error: unknown): unknown {
      if (!onFailure) throw named(plugin, error)
      return keep(onFailure(`The plugin ${plugin} failed: ${messageOf(error)}`))
    }
    settle(
      run,
      (value) => (value === undefined ? undefined : keep(parseAnswer(hook, schema, value))),
      recover,
      done as Done,
    )
  }

async function withinLimit(hook: string, answer: Promise<unknown>): Promise<unknown> {
  if (await settlesWithin(answer, TAP_LIMIT_MS)) return answer
  throw new Error(`Its ${hook} tap took more than ${TAP_LIMIT_MS / 1000} s.`)
}

export const watching =
  (warn: (text: string) => void): Wrap =>
  (plugin, tap) => {
    let hasWarned = false
    // The warning is an event too, so a tap that always throws would feed itself.
    const report = (error: unknown): void => {
      if (hasWarned) return
      hasWarned = true
      warn(`${plugin}: Its onEvent tap failed: ${messageOf(error)}`)
    }
    return (event) => {
      try {
        const result = tap(event)
        if (result instanceof Promise) result.catch(report)
      } catch (error) {
        report(error)
      }
    }
  }
