import { AsyncSeriesBailHook, AsyncSeriesHook, AsyncSeriesWaterfallHook, SyncHook, type FullTap } from 'tapable'
import * as z from 'zod'
import { inspection, question, verdict } from '../approvals/request.js'
import { problemsOf } from '../config/options.js'
import { codeOf, messageOf, SwarmError } from '../errors.js'
import { TAP_LIMIT_MS } from '../limits.js'
import { message } from '../mail/message.js'
import { command } from '../runtime/exec.js'
import { memberSpec } from '../team/spec.js'
import { settlesWithin } from '../waiting.js'
import { memoryEntry, planVerdict, quiet, turnEnd, type Hook, type Hooks } from './hook-types.js'

/** One tap's answer, and whose it is. */
export interface Answered<Answer> {
  plugin: string
  answer: Answer
}

type Call = (...args: unknown[]) => unknown
type Wrap = (plugin: string, tap: Call) => Call

/** There is no untap, so each team has its own hooks. `applying` names the plugin whose `apply` is running. */
export function createHooks(applying: () => string | undefined, warn: (text: string) => void): Hooks {
  // The interceptor names the plugin, and makes `tap` safe for async functions: tapable would take the promise for the answer.
  function wrapped<Args extends unknown[], Answer>(
    hook: Pick<SyncHook<unknown[]>, 'intercept'>,
    wrap: Wrap,
    type: FullTap['type'] = 'async',
  ): Hook<Args, Answer> {
    hook.intercept({ register: (tap) => ({ ...tap, type, fn: wrap(applying() ?? tap.name, tap.fn as Call) }) })
    return hook as unknown as Hook<Args, Answer>
  }
  const series = <Args extends unknown[]>(name: string): Hook<Args> =>
    wrapped(new AsyncSeriesHook<[unknown]>(['value'], name), naming(name))
  const waterfall = <Args extends unknown[], Answer>(name: string, schema: z.ZodType<Answer>): Hook<Args, Answer> =>
    wrapped(new AsyncSeriesWaterfallHook<[unknown, unknown]>(['value', 'context'], name), naming(name, schema))
  const collecting = <Args extends unknown[], Answer>(name: string, rules: Collection<Answer>): Hook<Args, Answer> =>
    wrapped(new AsyncSeriesBailHook<[unknown, unknown], unknown>(['answers', 'args'], name), collect(name, rules))

  const events = new SyncHook<[unknown]>(['event'], 'onEvent')
  Object.defineProperty(events, 'tapPromise', { value: events.tap })

  return Object.freeze<Hooks>({
    onSpawn: waterfall('onSpawn', memberSpec),
    onMessage: waterfall('onMessage', message),
    onPermissionRequest: collecting('onPermissionRequest', {
      schema: verdict,
      isFinal: ({ behavior }) => behavior === 'deny',
      onFailure: (reason) => ({ behavior: 'deny' as const, reason }),
    }),
    onPlanSubmitted: collecting('onPlanSubmitted', {
      schema: planVerdict,
      isFinal: ({ approved }) => !approved,
      onFailure: (feedback) => ({ approved: false, feedback }),
    }),
    onMemoryWrite: waterfall('onMemoryWrite', memoryEntry),
    onStart: series('onStart'),
    onRun: series('onRun'),
    onEvent: wrapped(events, watching(warn), 'sync'),
    onStep: series('onStep'),
    onTurnStart: series('onTurnStart'),
    onTurnEnd: waterfall('onTurnEnd', turnEnd),
    onLeave: series('onLeave'),
    onQuiet: waterfall('onQuiet', quiet),
    onAsk: waterfall('onAsk', question),
    onApprovalAnswer: collecting('onApprovalAnswer', {
      schema: z.strictObject({ pending: z.string() }),
      isFinal: () => false,
    }),
    onMemberStart: series('onMemberStart'),
    onInspect: waterfall('onInspect', inspection),
    onExec: waterfall('onExec', command),
  })
}

const asCallable = (hook: unknown): { promise: (...args: unknown[]) => Promise<unknown>; call: Call } =>
  hook as ReturnType<typeof asCallable>

/** Runs a series or waterfall hook. An error names its plugin. */
export const callHook = <Args extends unknown[], Answer>(hook: Hook<Args, Answer>, ...args: Args): Promise<Answer> =>
  asCallable(hook).promise(...args) as Promise<Answer>

/** Runs a hook whose taps each give an answer, and returns them all, up to the first refusal. */
export async function collectAnswers<Args extends unknown[], Answer>(
  hook: Hook<Args, Answer>,
  ...args: Args
): Promise<Answered<Answer>[]> {
  const answers: Answered<Answer>[] = []
  await asCallable(hook).promise(answers, args)
  return answers
}

export const notify = <Args extends unknown[]>(hook: Hook<Args>, ...args: Args): void =>
  void asCallable(hook).call(...args)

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

const isThenable = (value: unknown): value is PromiseLike<unknown> =>
  typeof (value as PromiseLike<unknown> | undefined)?.then === 'function'

const naming =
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

interface Collection<Answer> {
  schema: z.ZodType<Answer>
  /** Only a refusal may bail: after any other answer, a later plugin may still refuse. */
  isFinal(answer: Answer): boolean
  /** The answer of a tap that fails. Without this, the failure is thrown. */
  onFailure?(reason: string): Answer
}

const collect =
  <Answer>(hook: string, { schema, isFinal, onFailure }: Collection<Answer>): Wrap =>
  (plugin, tap) =>
  (answers, args, done) => {
    const keep = (answer: Answer): true | undefined => (
      (answers as Answered<Answer>[]).push({ plugin, answer }),
      isFinal(answer) || undefined
    )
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

const watching =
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

/** What one tap sees, no other can have changed. */
export function deepFreeze<T>(value: T): T {
  if (typeof value !== 'object' || value === null || Object.isFrozen(value)) return value
  Object.freeze(value)
  for (const inner of Object.values(value)) deepFreeze(inner)
  return value
}
