import type { Answer, Inspection, PermissionRequest, Question, Verdict } from '../shapes/request.js'
import type { CleanUp } from '../clean-ups.js'
import type { Mode } from '../shapes/mode.js'
import type { Message } from '../shapes/message.js'
import type { MemberRuntime } from './agent.js'
import type { Command } from '../shapes/exec.js'
import type { SwarmEvent } from '../shapes/events.js'
import type { MemberSpec } from '../shapes/spec.js'
import type { Usage } from '../shapes/usage.js'

/** A plugin's function on a hook. Returning nothing leaves things as they are. */
export type Tap<Args extends unknown[], Answer> = (...args: Args) => Answer | void | Promise<Answer | void>

/** Given in place of a tap's name. */
export interface TapOptions {
  name: string
  /** `pre` taps run before the plain ones, and `post` taps after. Within each group, the plugins' order holds. */
  order?: 'pre' | 'post'
}

/** The options of an `onMessage` tap. */
export interface MessageTapOptions extends TapOptions {
  /** The tap also sees what members report when a turn ends: mail of type `report` and `task_notification`. */
  reports?: boolean
}

/** The options of an `onPermissionRequest` tap. */
export interface PermissionTapOptions extends TapOptions {
  /** The tap also sees calls of tools whose `access` is `none`. They run unless it denies or asks. */
  everyTool?: boolean
}

/** A tapable hook. Both methods take sync and async functions alike. */
export interface Hook<Args extends unknown[], Answer = void, Options extends TapOptions = TapOptions> {
  tap(name: string | Options, tap: Tap<Args, Answer>): void
  tapPromise(name: string | Options, tap: Tap<Args, Answer>): void
}

/** What a member in `plan` mode means to do. */
export interface Plan {
  id: string
  workerName: string
  plan: string
  /** Globs of the files that it will change. */
  paths: string[]
  commands: string[]
}

/** One plugin's answer to `onPlanSubmitted`. */
export interface PlanVerdict {
  approved: boolean
  /** The member is told this. */
  feedback?: string
  /** The mode that an approved member goes on in. */
  permissionMode?: Mode
}

/** A note that a member is about to save. */
export interface MemoryEntry {
  type: 'user' | 'feedback' | 'project' | 'reference'
  /** Whether it is for this user alone, or shared through the repo. */
  scope: 'personal' | 'team'
  name: string
  /** Its line in the index. */
  description: string
  content: string
  /** The member that wrote it. */
  author: string
}

/** The life of a team, a member or a command. */
export interface Lifetime {
  /** Aborts when the end begins. */
  signal: AbortSignal
  /** Clean-ups run in reverse, and all run. */
  onClose(cleanUp: CleanUp): void
}

/** One goal, from its start to its result. It may span several hosts. */
export interface Run {
  goal?: string
  /** `false` if an earlier host began it. */
  isNew: boolean
  startedAt: number
}

/** How a model call ended. */
export interface StepEnd {
  usage?: Usage
  error?: string
  /** How long the provider wants to be left alone. */
  retryMs?: number
  /** With `retryMs`: the fault may be this request's own, so only this member should wait. */
  isAlone?: boolean
}

/** A model call that is about to be made. */
export interface Step {
  member: MemberSpec
  signal: AbortSignal
  /** Called once, however the step ends. */
  onEnd(listener: (outcome: StepEnd) => void): void
}

/** The mail that a teammate's turn ends with. */
export interface TurnReport {
  type: 'report' | 'task_notification'
  text: string
  /** As for any message. */
  delivery: 'wake' | 'later' | 'silent'
}

/** How a turn ended. */
export interface TurnEnd {
  /** The member's closing text. */
  text: string
  /** What goes to the lead, if anything. */
  report?: TurnReport
}

/** Something that a member has yet to do. */
export interface Owed {
  member: string
  /** Completes "NAME owes …". A member is reminded once of each. */
  what: string
  /** The mail that reminds it. Without one, it is not woken. */
  reminder?: string
  /** The members that wait for it. */
  waiting?: string[]
  /** Only an approval is missing. If that is true of all that is owed, the run ends `needs_approval`, not `stalled`. */
  needsApproval?: boolean
}

/** How things stand when nobody can move. */
export interface Quiet {
  owed: Owed[]
  /** The outcome of a check on the team's work. A failure ends the run as `failed`. */
  check?: { passed: boolean; reason?: string }
}

/** A mode that a member is about to be in. */
export interface ModeChange {
  member: MemberSpec
  mode: Mode
  /** Absent when the member joins or resumes in it. */
  from?: Mode
}

/** Every place where a plugin can step in. */
export interface Hooks {
  /** Return a changed spec, or throw to refuse the member. Must have no side effects. */
  onSpawn: Hook<[spec: MemberSpec], MemberSpec>
  /** Throw to refuse the mode. It must not be async, and must have no side effects. */
  onModeChange: Hook<[change: ModeChange]>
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
  /** Throw to refuse an answer, or return `{ pending: why }` to wait for another. `request.answers` has those held so far. */
  onApprovalAnswer: Hook<[answer: Answer, request: PermissionRequest], { pending: string }>

  /** Runs beside the member, in whichever process holds it, before its first turn. */
  onMemberStart: Hook<[member: MemberRuntime]>
  /** Runs beside the member. Add `paths`, `commands` or `facts` to a call, or raise its `access`. Must have no side effects. */
  onInspect: Hook<[call: Inspection, member: MemberSpec], Inspection>
  /** Runs beside the member. Return the command wrapped, or throw to refuse it. */
  onExec: Hook<
    [command: Command, context: Lifetime & { member: MemberRuntime; unsandboxed?: boolean; byHost?: boolean }],
    Command
  >
}
