import type * as z from 'zod'
import type {
  Answer,
  AnswerOutcome,
  AuditNote,
  AuditStamp,
  Decision,
  Inspection,
  PermissionRequest,
  Question,
} from '../shapes/request.js'
import type { Channel } from '../channel/peer.js'
import type { MemberInput, ResolvedConfig } from './config.js'
import type { Mode } from '../shapes/mode.js'
import type { Message, Outgoing } from '../shapes/message.js'
import type { AgentDefinition } from './agent.js'
import type { ExecRequest, ExecResult } from '../shapes/exec.js'
import type { Secrets } from '../secrets.js'
import type { TeamPaths } from '../store/layout.js'
import type { Store } from '../store/log.js'
import type { RunStatus } from '../shapes/run-status.js'
import type { HistoryPage, HistoryQuery } from '../store/transcript.js'
import type { System } from '../system.js'
import type { EventBody, MemberStatus, StatusSection, TeamStatus } from '../shapes/events.js'
import type { MemberSpec } from '../shapes/spec.js'
import type { Commands } from './command.js'
import type { Backend } from './backend.js'
import type { Hooks, MemoryEntry, Plan, PlanVerdict } from './hook-types.js'
import type { Tool } from './tool.js'

/** A feature of a team. The standard ones have this shape too. */
export interface Plugin {
  /** Shown in errors and decisions. A listed plugin replaces the standard one of the same name. */
  name: string
  /** Registers taps and tools, and does nothing else: workers and `swarm policy` call it too. */
  /** The `via` of its answers, for a plugin that stands for a UI such as `terminal`. Default: its name. */
  answersVia?: string
  apply(swarm: Swarm): void | Promise<void>
}

/** How this host was started. */
export interface HostOptions {
  /** `ask` and `wait` queue requests for a person; `deny` refuses them. */
  approvals: 'ask' | 'wait' | 'deny'
  /** Whether the host goes on when the team is quiet. */
  stay: boolean
  /** What plugins may do with stdin and stdout: hold a conversation, print lines, or nothing. */
  ui: 'terminal' | 'lines' | 'none'
  /** The filesystem is not the real one, so a plugin should open no socket or process of its own accord. */
  virtual: boolean
  /** The config, then the files that it loads or would, and its packages' folders, which end in a slash. A config passed as an object has none. The `policyFiles` come last. */
  configFiles: string[]
  /** The files of the policies above the config, and those that they load. */
  policyFiles?: string[]
}

/** What `swarm doctor` tries. The team is not running in this process. */
export interface Check {
  name: string
  /** Says what it found, or throws with the fix. `warn` adds a note, which is no failure. It must leave nothing running. */
  run(signal: AbortSignal, warn?: (text: string) => void): string | Promise<string>
}

/** A typed key for `provide` and `use`: `const key: Service<Api> = { name: 'my-plugin' }`. */
export interface Service<Api> {
  name: string
  /** Never set. It carries the type. */
  api?: Api
}

/** The roster of a running team. */
export interface Members {
  list(): MemberStatus[]
  /** Takes a name in any case, or an agent id. Throws, listing the members, if there is none. */
  get(name: string): MemberStatus & { spec: MemberSpec }
  /** Resolves once it has started. The name of a stopped or failed member starts that one again. `by` sends its prompt. */
  spawn(member: MemberInput, options?: { by?: string }): Promise<MemberStatus>
  /** Lets it finish its tool call, for up to 5 s. Resolves once it is gone. */
  stop(name: string, options?: { by?: string; reason?: string }): Promise<void>
  /** A teammate's own request to stop, which `onLeave` taps may refuse. */
  leave(name: string, reason?: string): Promise<void>
  /** Stops it, and takes it off the roster. Its files stay. */
  remove(name: string): Promise<void>
  /** Ends its turn, if it has one. */
  interrupt(name: string): Promise<void>
  setMode(
    name: string,
    mode: Mode,
    options?: {
      by?: string
      /** Whom the audit log names. Default: `by`. */
      who?: string
    },
  ): void
  /** Takes the member's first unread or future message that matches. */
  receive(name: string, matches: (message: Message) => boolean, signal: AbortSignal): Promise<Message>
  /** Runs a program where the member runs, through `onExec`. */
  exec(name: string, request: ExecRequest): Promise<ExecResult>
  /** Calls what a plugin `serve`s beside the member. Rejects if the member is not running. */
  request(name: string, method: string, params: unknown, signal?: AbortSignal): Promise<unknown>
  /** 50 entries at a time, from disk. */
  history(name: string, query?: HistoryQuery): HistoryPage
}

/** The queue of requests that wait for an answer. */
export interface Approvals {
  pending(): PermissionRequest[]
  /** Calls back with each request that is or becomes pending, and again when it is resolved. Returns the way to stop. */
  watch(listener: (request: PermissionRequest) => unknown): () => void
  /** The first answer counts, unless a tap holds it. Throws for an unknown or answered id, and if an `onApprovalAnswer` tap refuses. */
  answer(id: string, answer: Answer): Promise<AnswerOutcome>
  /** Puts something that a member would do to `onPermissionRequest`, asks a person if need be, and audits the outcome. */
  permit(member: string, call: Omit<Inspection, 'commands'>): Promise<Decision>
  /** Queues a request on a member's behalf, past `onPermissionRequest`. With `toLead`, that mail asks the lead too. */
  ask(
    member: string,
    request: Pick<Inspection, 'kind' | 'topic' | 'toolName' | 'toolUseId' | 'description' | 'input'> &
      Question & { id?: string; toLead?: string },
  ): Promise<Answer>
}

/** What a plugin is given. Actions work in the host, from `onStart` on. */
export interface Swarm {
  /** The team's name, as in paths and agent ids. */
  readonly name: string
  readonly config: Readonly<ResolvedConfig>
  readonly options: Readonly<HostOptions>
  /** Set for a plugin that a policy above the config lists: that layer's name, as decisions show it. */
  readonly layer?: string
  readonly paths: TeamPaths
  /** Use its `fs`, `env` and `run`, and the plugin works in memory too. */
  readonly system: System
  readonly secrets: Secrets
  readonly hooks: Hooks

  readonly tools: {
    add<Input extends Record<string, unknown>>(tool: Tool<Input>): void
    /** The tools added so far. A plugin may add more until its `onStart` tap is over. */
    list(): Tool[]
    /** Says that tools with such names may be added at `onStart`, so that `team.check` can judge their calls before then. */
    expect(matches: (name: string) => boolean): void
  }
  readonly backends: { add(backend: Backend): void }
  readonly agents: {
    add(agent: AgentDefinition): void
    /** The definition that a member's `spec.agent` names, which says what that agent does. */
    get(name: string): AgentDefinition | undefined
  }
  readonly commands: Commands
  readonly checks: { add(check: Check): void; list(): Check[] }
  /** A section is read when a member takes its first turn in this host, and at each compaction. */
  readonly instructions: {
    add(
      section: (
        member: MemberSpec,
        occasion: { isCompacting: boolean },
      ) => string | undefined | Promise<string | undefined>,
    ): void
  }
  /** `member` is given when the section is for that member's model. */
  readonly status: {
    add(name: string, section: (member?: MemberSpec) => StatusSection | undefined): void
    read(): TeamStatus
  }
  provide<Api>(service: Service<Api>, api: Api): void
  /** What a plugin has provided so far. All have by `onStart`. */
  use<Api>(service: Service<Api>): Api | undefined

  readonly members: Members
  readonly approvals: Approvals
  /** Runs a program for no member, through `onExec`, with `folder` as its workspace. Nobody is asked, and the team need not run. */
  execApart(folder: string, request: ExecRequest): Promise<ExecResult>
  /** Runs `onPlanSubmitted`, and returns the answer that wins, if any. */
  reviewPlan(plan: Plan): Promise<(PlanVerdict & { decidedBy: string }) | undefined>
  /** Runs `onMemoryWrite`. */
  reviewMemory(entry: MemoryEntry): Promise<MemoryEntry>
  /** Adds a plugin's own decision, such as one on a plan, to the audit log. */
  audit(
    member: string,
    call: Pick<Inspection, 'kind' | 'topic' | 'toolName' | 'toolUseId' | 'description' | 'input'>,
    decision: Decision,
  ): void
  readonly auditLog: {
    /** Sets what later entries say of the commit and the policy. */
    stamp(stamp: Pick<AuditStamp, 'commit' | 'policy'>): void
    /** Records something that decides no call, perhaps `about` a request. Outside a running host, hold the team's `lock`. */
    note(note: AuditNote, about?: PermissionRequest): void
  }
  /** Resolves, with one message a recipient, once all are on disk. */
  send(message: Outgoing): Promise<Message[]>
  emit(event: Extract<EventBody, { type: 'notice' | 'plugin' }>): void
  /** Keeps the team from counting as quiet until the work is over. */
  hold<T>(work: Promise<T>): Promise<T>
  /** Stops the team, resumably. */
  end(status: RunStatus, reason?: string): void
  /** A durable log, `DIR/NAME.ndjson`, which refuses an entry that fails `schema`. `--fresh` empties the default folder and `paths.tasks`. */
  store<T>(name: string, schema: z.ZodType<T>, dir?: string): Store<T>
  /** For backends: runs one member at this end of a channel, until it closes. */
  serveMember(channel: Channel): Promise<void>
}
