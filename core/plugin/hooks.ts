import { AsyncSeriesBailHook, AsyncSeriesHook, AsyncSeriesWaterfallHook, SyncHook, type FullTap } from 'tapable'
import * as z from 'zod'
import { inspection, question, verdict } from '../shapes/request.js'
import { message } from '../shapes/message.js'
import { command } from '../runtime/exec.js'
import { memberSpec } from '../shapes/spec.js'
import { memoryEntry, planVerdict, quiet, turnEnd, type Hook, type Hooks } from './hook-types.js'
import { collect, naming, watching, type Answered, type Call, type Collection, type Wrap } from './taps.js'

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

/** What one tap sees, no other can have changed. */
export function deepFreeze<T>(value: T): T {
  if (typeof value !== 'object' || value === null || Object.isFrozen(value)) return value
  Object.freeze(value)
  for (const inner of Object.values(value)) deepFreeze(inner)
  return value
}
