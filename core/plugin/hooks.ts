import { AsyncSeriesBailHook, AsyncSeriesHook, AsyncSeriesWaterfallHook, SyncHook, type FullTap } from 'tapable'
import * as z from 'zod'
import { inspection, question, verdict, type PermissionRequest } from '../shapes/request.js'
import { parseOptions, suggest } from '../options.js'
import { message } from '../shapes/message.js'
import { command } from '../shapes/exec.js'
import { memberSpec } from '../shapes/spec.js'
import { memoryEntry, planVerdict, quiet, turnEnd } from './hook-schemas.js'
import type { Hook, Hooks } from './hook-types.js'
import { inspectionFilter, messageFilter, parsedInPlace, permissionFilter, type Filter } from './tap-filters.js'
import { collect, naming, vetoing, watching, type Answered, type Call, type Collection, type Wrap } from './taps.js'
import { catchMisspellings } from './unknown-hooks.js'

const STAGES = { pre: -1, post: 1 }

// Loose, since tapable takes any key. One that nothing reads gets a warning.
const tapOptions = z.looseObject({
  name: z.string(),
  order: z.enum(['pre', 'post']).optional(),
  reports: z.boolean().optional(),
  everyTool: z.boolean().optional(),
})

const OPTION_NAMES = [...Object.keys(tapOptions.shape), 'stage', 'before', 'context']
const ADDED_BY_TAPABLE = ['type', 'fn']

const unknownOptions = (tap: object): string[] =>
  Object.keys(tap).filter((key) => !OPTION_NAMES.includes(key) && !ADDED_BY_TAPABLE.includes(key))

/** What the hooks need of the team that owns them. */
export interface HookOwner {
  /** The plugin whose `apply` is running. */
  applying(): string | undefined
  warn(text: string): void
  /** Whether a request is for a tool that runs unless someone objects. */
  needsNoPermission(request: PermissionRequest): boolean
}

/** There is no untap, so each team has its own hooks. */
export function createHooks({ applying, warn, needsNoPermission }: HookOwner): Hooks {
  // The interceptor names the plugin, and makes `tap` safe for async functions: tapable would take the promise for the answer.
  function wrapped<Args extends unknown[], Answer>(
    hook: Pick<SyncHook<unknown[]>, 'intercept' | 'name'>,
    wrap: Wrap,
    { type = 'async', filter }: { type?: FullTap['type']; filter?: Filter } = {},
  ): Hook<Args, Answer> {
    hook.intercept({
      register(tap) {
        const options = parseOptions(`a tap of ${hook.name}`, tapOptions, tap)
        const plugin = applying() ?? tap.name
        for (const key of unknownOptions(tap))
          warnOnceHeard(`${plugin}: Its ${hook.name} tap has an unknown option "${key}". ${suggest(key, OPTION_NAMES)}`)
        const call = filter?.(tap.fn as Call, options) ?? (tap.fn as Call)
        const stage = options.order ? STAGES[options.order] : tap.stage
        return { ...tap, type, stage, fn: wrap(plugin, call) }
      },
    })
    return hook as unknown as Hook<Args, Answer>
  }
  const series = <Args extends unknown[]>(name: string): Hook<Args> =>
    wrapped(new AsyncSeriesHook<[unknown]>(['value'], name), naming(name))
  const waterfall = <Args extends unknown[], Answer>(
    name: string,
    schema: z.ZodType<Answer>,
    filter?: Filter,
  ): Hook<Args, Answer> =>
    wrapped(new AsyncSeriesWaterfallHook<[unknown, unknown]>(['value', 'context'], name), naming(name, schema), {
      filter,
    })
  const collecting = <Args extends unknown[], Answer>(
    name: string,
    rules: Collection<Answer>,
    filter?: Filter,
  ): Hook<Args, Answer> =>
    wrapped(new AsyncSeriesBailHook<[unknown, unknown], unknown>(['answers', 'args'], name), collect(name, rules), {
      filter,
    })

  const onStart: Hooks['onStart'] = series('onStart')
  // While plugins are applied, the ones that show warnings may not be listening yet.
  function warnOnceHeard(text: string): void {
    if (applying() === undefined) warn(text)
    else onStart.tap({ name: 'warning', order: 'post' }, () => warn(text))
  }

  function sync<Args extends unknown[]>(name: string, wrap: Wrap): Hook<Args> {
    const hook = new SyncHook<[unknown]>(['value'], name)
    Object.defineProperty(hook, 'tapPromise', { value: hook.tap })
    return wrapped(hook, wrap, { type: 'sync' })
  }

  return catchMisspellings({
    onSpawn: waterfall('onSpawn', memberSpec),
    onModeChange: sync('onModeChange', vetoing('onModeChange')),
    onMessage: waterfall('onMessage', message, messageFilter),
    onPermissionRequest: collecting(
      'onPermissionRequest',
      {
        schema: verdict,
        isFinal: ({ behavior }) => behavior === 'deny',
        onFailure: (reason) => ({ behavior: 'deny' as const, reason }),
      },
      permissionFilter(needsNoPermission),
    ),
    onPlanSubmitted: collecting('onPlanSubmitted', {
      schema: planVerdict,
      isFinal: ({ approved }) => !approved,
      onFailure: (feedback) => ({ approved: false, feedback }),
    }),
    onMemoryWrite: waterfall('onMemoryWrite', memoryEntry),
    onStart,
    onRun: series('onRun'),
    onEvent: sync('onEvent', watching(warn)),
    onStep: series('onStep'),
    onTurnStart: series('onTurnStart'),
    onTurnEnd: waterfall('onTurnEnd', turnEnd, parsedInPlace),
    onLeave: series('onLeave'),
    onQuiet: waterfall('onQuiet', quiet),
    onAsk: waterfall('onAsk', question, parsedInPlace),
    onApprovalAnswer: collecting('onApprovalAnswer', {
      schema: z.strictObject({ pending: z.string() }),
      isFinal: () => false,
    }),
    onMemberStart: series('onMemberStart'),
    onInspect: waterfall('onInspect', inspection, inspectionFilter),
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
