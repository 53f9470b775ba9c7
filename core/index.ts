// Core's public API: all that a plugin may import. Whatever is here is a promise.
export type { Access, AnswerOutcome, ParsedCommand, Question } from './shapes/request.js'
export type { MessageType, Outgoing } from './shapes/message.js'
export type {
  Answer,
  AuditEntry,
  AuditNote,
  AuditStamp,
  Decision,
  Inspection,
  PermissionRequest,
  Verdict,
} from './shapes/request.js'
export { createRpc, type Channel, type Rpc } from './channel/rpc.js'
export { HOST, LEAD, USER } from './shapes/names.js'
export { options, parseOptions } from './options.js'
export type { MemberInput } from './plugin/config.js'
export { defineConfig, type MemberConfig, type TeamConfig } from './plugin/config.js'
export { mergeConfig } from './plugin/merge-config.js'
export { MODES, type Mode } from './shapes/mode.js'
export { messageOf, SwarmError } from './errors.js'
export { renderMail, type Message } from './shapes/message.js'
export type { Backend, RunningMember } from './plugin/backend.js'
export type {
  Hook,
  Hooks,
  Lifetime,
  MemoryEntry,
  MessageTapOptions,
  PermissionTapOptions,
  TapOptions,
  Owed,
  Plan,
  PlanVerdict,
  Quiet,
  Run,
  Step,
  TurnEnd,
  TurnReport,
} from './plugin/hook-types.js'
export type { Approvals, Check, HostOptions, Members, Plugin, Service, Swarm } from './plugin/swarm.js'
export type { Tool, ToolContext } from './plugin/tool.js'
export type { ToolInfo } from './shapes/tool-info.js'
export { printable } from './printable.js'
export { awakeTimer } from './awake-timer.js'
export type { Agent, AgentDefinition, MemberRuntime, Turn } from './plugin/agent.js'
export type { Command } from './shapes/exec.js'
export type { AgentContext, AgentFunction } from './plugin/agent-function.js'
export { isInside, resolvePath } from './paths.js'
export { textOf, type HistoryEntry, type ReplyPart, type ToolResult } from './shapes/entry.js'
export { tryLock, type LockAttempt } from './store/lock.js'
export type { Store } from './store/log.js'
export type { RunStatus } from './shapes/run-status.js'
export type { FileSystem, System } from './system.js'
export type {
  CheckOptions,
  CheckResult,
  FindTeamOptions,
  RunOptions,
  StoredTeam,
  Team,
  TeamOptions,
} from './plugin/team.js'
export type { MemberState, MemberStatus, Result, SwarmEvent, TeamStatus } from './shapes/events.js'
export type { MemberSpec } from './shapes/spec.js'
export { findTeam } from './team/stored-team.js'
export type { StepUsage, Usage } from './shapes/usage.js'
export type {
  Commands,
  HostConnection,
  LoadTeamOptions,
  PluginCommand,
  Verb,
  VerbArgs,
  VerbContext,
  VerbOption,
  VerbPositional,
  VerbValue,
} from './plugin/command.js'
export { prompts, type BriefingFacts, type Prompts } from './plugin/prompts.js'

// The types that the signatures above refer to.
export type { StepOutcome } from './channel/protocol.js'
export type { CleanUp } from './clean-ups.js'
export type { Color, ModelObject, PluginOption, LeadConfig, ResolvedConfig } from './plugin/config.js'
export type { ModeChange, Tap, StepEnd } from './plugin/hook-types.js'
export type { SecretMask, Secrets } from './secrets.js'
export type { ToolCall, TextPart, MailEntry, ReplyEntry, ResultEntry, SummaryEntry } from './shapes/entry.js'
export type {
  StatusSection,
  DeniedCall,
  StartedEvent,
  MemberChangedEvent,
  MemberRemovedEvent,
  TurnEvent,
  StepEndEvent,
  TextEvent,
  ToolStartEvent,
  ToolEndEvent,
  MailEvent,
  AnswerHeldEvent,
  ApprovalEvent,
  DecisionEvent,
  NoticeEvent,
  QuietEvent,
  PluginEvent,
  EventBody,
} from './shapes/events.js'
export type { ExecRequest, ExecResult, Exec } from './shapes/exec.js'
export type { Json, Rates, PriceTier, Price, ModelSettings, MemberSettings } from './shapes/settings.js'
export type { Roots } from './shapes/spec.js'
export type { TeamPaths } from './store/layout.js'
export type { HistoryPage, HistoryQuery } from './store/transcript.js'
export type { Env, ProcessRequest, ProcessExit } from './system.js'
