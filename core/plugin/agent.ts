import type { Decision, Inspection } from '../shapes/request.js'
import type { StepOutcome } from '../channel/protocol.js'
import type { Message } from '../shapes/message.js'
import type { Lifetime } from './hook-types.js'
import type { Swarm } from './swarm.js'
import type { ToolInfo } from '../shapes/tool-info.js'
import type { HistoryEntry, MailEntry, ResultEntry, ToolCall, ToolResult } from '../shapes/entry.js'
import type { MemberSpec } from '../shapes/spec.js'
import type { Exec } from '../shapes/exec.js'

/** A member, as seen from the process that runs it. `signal` aborts when it stops. */
export interface MemberRuntime extends Lifetime {
  spec: MemberSpec
  /** Its mode now. `spec.mode` is the one that it was given at first. */
  mode(): Promise<MemberSpec['mode']>
  exec: Exec
  /** Those of `paths` that the policy lets the member read unasked. Each is a dry run of `Read`, so nothing is audited. */
  readable(paths: string[]): Promise<string[]>
  /** Answers `swarm.members.request`, from the host. Both ways carry JSON. */
  serve(name: string, handle: (params: unknown, signal: AbortSignal) => unknown): void
  /** Puts something that is no tool call of ours through `onInspect`, `onPermissionRequest`, the queue and the audit log. */
  requestPermission(
    call: Pick<Inspection, 'toolName' | 'description' | 'input'> & Partial<Inspection>,
    signal?: AbortSignal,
  ): Promise<Decision>
}

/** What takes members' turns. */
export interface AgentDefinition {
  name: string
  /**
   * Whether its steps call a model. With `true`, a cap in dollars needs its price before it starts. With `false`,
   * only a cap on time stops it. If unset, it is judged by the usage that it reports.
   */
  callsModel?: boolean
  /** `true` if every model call is counted in `endStep`, and `false` if none can be. Leave it out if that varies. */
  reportsUsage?: boolean
  /** It starts programs without `exec`, so no `onExec` tap, such as the sandbox, sees them. */
  runsOwnCommands?: boolean
  /** Runs in the host before the member starts. Throw, with the fix, if it can't work. */
  check?(member: MemberSpec, swarm: Swarm): void | Promise<void>
  /** A slower check, for `swarm doctor`. Says what it found, or throws with the fix. */
  probe?(swarm: Swarm, signal: AbortSignal): Promise<string>
  /** Runs beside the member, each time that it starts. */
  create(member: MemberRuntime, swarm: Swarm): Agent | Promise<Agent>
}

/** One member's agent, for as long as that member runs. */
export interface Agent {
  /** Returns the closing text. An error fails the member, but let those from `turn`'s own methods pass. */
  turn(turn: Turn): Promise<string>
}

/** One turn. The host writes each thing to the transcript before the method resolves. */
export interface Turn {
  instructions: string
  tools: ToolInfo[]
  /** Aborts when the member is interrupted or stopped. */
  signal: AbortSignal
  /** The turn began under an earlier host or process. */
  resumed: boolean
  /** In a resumed turn, the calls of the last reply that never began. */
  openCalls: ToolCall[]
  /** From the last summary on. It is read from disk, so read it once a turn. */
  history(): Promise<HistoryEntry[]>
  /** Call before each model call. Waits for `onStep`, then takes the unread mail into the history. */
  step(options?: { takeMail?: boolean }): Promise<MailEntry | undefined>
  /** Call after each model call, failed or not. */
  endStep(outcome: StepOutcome): Promise<void>
  /** Shows text as it arrives. */
  stream(text: string): void
  /** Warns the user. A host shows each text once, whichever members give it. */
  warn(text: string): void
  /** Runs the calls of the last reply. Every failure is a result, and results are in the order of the calls. */
  runCalls(calls: ToolCall[]): Promise<ResultEntry[]>
  /** Notes one call in the history, and runs it. For an agent that has no replies. */
  call(name: string, input?: unknown): Promise<ResultEntry>
  /** Notes words in the history, in the middle of a step. */
  say(text: string, meta?: Record<string, unknown>): Promise<void>
  /** Notes a call that the agent runs by itself. Returns the way to note its result. */
  observe(
    call: Pick<Inspection, 'toolName' | 'input' | 'description'>,
  ): Promise<(result: ToolResult) => Promise<unknown>>
  /** Takes the first unread or future message that matches. */
  receive(matches: (message: Message) => boolean, signal?: AbortSignal): Promise<Message>
  /** Replaces all but the last `keep` entries with a summary and the team's state. Returns fresh instructions. */
  compact(summary: string, keep: number): Promise<{ instructions: string }>
}
