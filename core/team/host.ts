import type { Queue } from '../approvals/queue.js'
import type { AuditStamp } from '../shapes/request.js'
import type { ResolvedConfig } from '../plugin/config.js'
import { SwarmError } from '../errors.js'
import type { Inbox } from '../mail/inbox.js'
import type { Post } from '../mail/post.js'
import type { Message } from '../shapes/message.js'
import type { Backend } from '../plugin/backend.js'
import type { Hooks } from '../plugin/hook-types.js'
import type { PluginCommand, Verb } from '../plugin/command.js'
import type { HostOptions, Swarm } from '../plugin/swarm.js'
import type { Tool } from '../plugin/tool.js'
import type { AgentDefinition } from '../plugin/agent.js'
import type { Secrets } from '../secrets.js'
import type { Chain } from '../store/chain.js'
import type { Disk } from '../store/disk.js'
import type { TeamPaths } from '../store/layout.js'
import type { Store } from '../store/log.js'
import type { Move } from '../store/moved-project.js'
import type { RunStatus } from '../shapes/run-status.js'
import type { TeamFile } from '../store/team-file.js'
import type { System } from '../system.js'
import type { DeniedCall, EventBody } from '../shapes/events.js'
import type { Member } from './member.js'

/** All of one team in one process. A worker has one too, which never runs: it holds the plugins' taps and tools. */
export interface Host {
  name: string
  /** The name that the config asks for. */
  wantedName: string
  /** The state that the project may have left under another path. */
  move?: Move
  config: ResolvedConfig
  options: HostOptions
  paths: TeamPaths
  system: System
  secrets: Secrets
  disk: Disk

  /** What plugins see of it. */
  swarm: Swarm
  hooks: Hooks
  tools: Map<string, Tool>
  /** Tests for the names of tools that are added only at `onStart`. */
  expectedTools: ((name: string) => boolean)[]
  backends: Map<string, Backend>
  agents: Map<string, AgentDefinition>
  commands: Map<string, Verb | PluginCommand>
  instructions: Parameters<Swarm['instructions']['add']>[0][]
  sections: Map<string, Parameters<Swarm['status']['add']>[1]>
  /** Settles when every plugin's `apply` has. */
  applied: Promise<unknown>

  /** Members take turns only while it is `running`. */
  phase: 'new' | 'opening' | 'running' | 'ending' | 'ended'
  /** Aborts when the end begins. */
  signal: AbortSignal
  /** By `nameKey`, the lead first. */
  members: Map<string, Member>
  /** Set once the team's state is open. Its `members` are as last saved. */
  file: TeamFile
  userMail: Inbox
  post: Post
  queue: Queue<Member>
  audit: Chain
  auditStamp: AuditStamp
  denied: Store<DeniedCall>
  checkedBackends: Map<string, Promise<void>>
  saveTimer?: NodeJS.Timeout
  /** Work under way that is no member's turn. */
  holds: number

  /** Takes the object over. */
  emit(event: EventBody): void
  onMail(member: Member, message: Message): void
  /** Schedules a look at whether the team is quiet. Call it after whatever may have changed that. */
  checkQuiet(): void
  /** Runs work that nobody awaits. Its failure ends the team, with the cause. */
  guard(work: () => unknown): void
  end(status: RunStatus, reason?: string): void
}

export function requireRunning(host: Host): void {
  if (host.phase === 'new' || host.phase === 'ended')
    throw new SwarmError('NOT_RUNNING', `Team ${host.name} is not running in this process.`)
}
