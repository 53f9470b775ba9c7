import * as z from 'zod'
import type { Answer, Inspection, PermissionRequest, Question, Verdict } from '../shapes/request.js'
import type { CleanUp } from '../clean-ups.js'
import { mode } from '../shapes/mode.js'
import type { Message } from '../shapes/message.js'
import type { MemberRuntime } from './agent.js'
import type { Command } from '../shapes/exec.js'
import type { SwarmEvent } from '../shapes/events.js'
import type { MemberSpec } from '../shapes/spec.js'
import type { Usage } from '../shapes/usage.js'

export type Tap<Args extends unknown[], Answer> = (...args: Args) => Answer | void | Promise<Answer | void>

/** Given in place of a tap's name. */
export interface TapOptions {
  name: string
  /** `pre` taps run before the plain ones, and `post` taps after. Within each group, the plugins' order holds. */
  order?: 'pre' | 'post'
}

export interface MessageTapOptions extends TapOptions {
  /** The tap also sees what members report when a turn ends: mail of type `report` and `task_notification`. */
  reports?: boolean
}

export interface PermissionTapOptions extends TapOptions {
  /** The tap also sees calls of tools whose `access` is `none`. They run unless it denies or asks. */
  everyTool?: boolean
}

/** A tapable hook. Both methods take sync and async functions alike. */
export interface Hook<Args extends unknown[], Answer = void, Options extends TapOptions = TapOptions> {
  tap(name: string | Options, tap: Tap<Args, Answer>): void
  tapPromise(name: string | Options, tap: Tap<Args, Answer>): void
}

export interface Plan {
  id: string
  workerName: string
  plan: string
  /** Globs of the files that it will change. */
  paths: string[]
  commands: string[]
}

export const planVerdict = z.strictObject({
  approved: z.boolean(),
  feedback: z.string().optional(),
  permissionMode: mode.optional(),
})
export type PlanVerdict = z.infer<typeof planVerdict>

export const memoryEntry = z.strictObject({
  type: z.enum(['user', 'feedback', 'project', 'reference']),
  scope: z.enum(['personal', 'team']),
  name: z.string(),
  description: z.string(),
  content: z.string(),
  author: z.string(),
})
export type MemoryEntry = z.infer<typeof memoryEntry>

export interface Lifetime {
  /** Aborts when the end begins. */
  signal: AbortSignal
  /** Clean-ups run in reverse, and all run. */
  onClose(cleanUp: CleanUp): void
}

export interface Run {
  goal?: string
  /** `false` if an earlier host began it. */
  isNew: boolean
  startedAt: number
}

export interface StepEnd {
  usage?: Usage
  error?: string
  /** How long the provider wants to be left alone. */
  retryMs?: number
  /** With `retryMs`: the fault may be this request's own, so only this member should wait. */
  isAlone?: boolean
}

export interface Step {
  member: MemberSpec
  signal: AbortSignal
  /** Called once, however the step ends. */
  onEnd(listener: (outcome: StepEnd) => void): void
}

export const turnEnd = z.strictObject({
  /** The member's closing text. */
  text: z.string(),
  /** What goes to the lead, if anything. */
  report: z
    .strictObject({
      type: z.enum(['report', 'task_notification']),
      text: z.string(),
      delivery: z.enum(['wake', 'later', 'silent']),
    })
    .optional(),
})
export type TurnEnd = z.infer<typeof turnEnd>

const owed = z.strictObject({
  member: z.string(),
  /** Completes "NAME owes …". A member is reminded once of each. */
  what: z.string(),
  /** The mail that reminds it. Without one, it is not woken. */
  reminder: z.string().optional(),
  /** The members that wait for it. */
  waiting: z.array(z.string()).optional(),
})
export type Owed = z.infer<typeof owed>

export const quiet = z.strictObject({
  owed: z.array(owed),
  /** The outcome of a check on the team's work. A failure ends the run as `failed`. */
  check: z.strictObject({ passed: z.boolean(), reason: z.string().optional() }).optional(),
})
export type Quiet = z.infer<typeof quiet>

export interface Hooks {
  /** Return a changed spec, or throw to refuse the member. Must have no side effects. */
  onSpawn: Hook<[spec: MemberSpec], MemberSpec>
  /** Return the message with changed `text`, or throw to refuse it. */
  onMessage: Hook<[message: Message], Message, MessageTapOptions>
  /** The strictest answer wins. A tap that throws, takes over 30 s or returns anything else, denies. */
  onPermissionRequest: Hook<[request: PermissionRequest], Verdict, PermissionTapOptions>
  /** A rejection beats an approval. With no answer, the `planReviewer` decides. */
  onPlanSubmitted: Hook<[plan: Plan], PlanVerdict>
  /** Return a changed entry, or throw to refuse it. */
  onMemoryWrite: Hook<[entry: MemoryEntry], MemoryEntry>

  /** Before members start. Open resources here, never in `apply`. */
  onStart: Hook<[team: Lifetime]>
  /** After `onStart`: a run begins, or goes on. */
  onRun: Hook<[run: Run]>
  /** Watch only. Taps are not awaited, and their errors become warnings. */
  onEvent: Hook<[event: SwarmEvent]>
  /** Before each model call. Wait to delay it, or throw to refuse it and end the turn. */
  onStep: Hook<[step: Step]>
  /** Before a turn reads its mail. */
  onTurnStart: Hook<[member: MemberSpec]>
  /** Return it with another `report`, or none. */
  onTurnEnd: Hook<[end: TurnEnd, member: MemberSpec], TurnEnd>
  /** A teammate asks to leave. Throw to refuse. */
  onLeave: Hook<[member: MemberSpec]>
  /** Nobody can move. Add what is still owed, or send mail to set the team going again. */
  onQuiet: Hook<[quiet: Quiet], Quiet>
  /** A call is about to be asked. Add what helps a person to answer. */
  onAsk: Hook<[question: Question, request: PermissionRequest], Question>
  /** Throw to refuse an answer, or return `{ pending: why }` to wait for another. */
  onApprovalAnswer: Hook<[answer: Answer, request: PermissionRequest], { pending: string }>

  /** Runs beside the member, in whichever process holds it, before its first turn. */
  onMemberStart: Hook<[member: MemberRuntime]>
  /** Runs beside the member. Add `paths`, `commands` or `facts` to a call. Must have no side effects. */
  onInspect: Hook<[call: Inspection, member: MemberSpec], Inspection>
  /** Runs beside the member. Return the command wrapped, or throw to refuse it. */
  onExec: Hook<[command: Command, context: Lifetime & { member: MemberRuntime }], Command>
}
