import type * as z from 'zod'
import type { Result, TeamStatus } from '../shapes/events.js'
import type { Mode } from '../shapes/mode.js'
import type { AuditEntry, Decision, PermissionRequest } from '../shapes/request.js'
import type { MemberSpec } from '../shapes/spec.js'
import type { TeamPaths } from '../store/layout.js'
import type { HistoryPage, HistoryQuery } from '../store/transcript.js'
import type { System } from '../system.js'
import type { PluginOption } from './config.js'
import type { HostOptions, Swarm } from './swarm.js'

/** What `createTeam` gives: all that a plugin is given, and the way to run it. */
export interface Team extends Swarm {
  /** Starts or resumes the team, and resolves when it has ended. Rejects only if it could not start. */
  run(goal?: string, options?: RunOptions): Promise<Result>
  /** What the policy says of a call. Nothing runs, and the team need not either. */
  check(tool: string, input: Record<string, unknown>, options?: CheckOptions): Promise<CheckResult>
  /** What today's policy says of a request from the audit log. */
  recheck(request: PermissionRequest): Promise<CheckResult>
  /** The declared members, once their agents and backends have passed their checks. Rejects with every problem. Writes nothing. */
  diagnose(): Promise<MemberSpec[]>
}

/** Where a team runs. Each part of `System` defaults to the real one. */
export interface TeamOptions extends Partial<System>, Partial<Pick<HostOptions, 'ui' | 'configFiles'>> {
  /** Where state is kept. Default: `$SWARM_HOME`, or `~/.swarm`. */
  home?: string
  /** The project root. Default: the current folder. */
  cwd?: string
  /** Where the project was, if it has moved in a way that can't be recognised. `run` takes over the teams that ran there. */
  movedFrom?: string
  /** A policy above the config. On the real filesystem, `/etc/swarm/policy.ts` and `$SWARM_POLICY` apply as well. */
  policy?: { plugins: PluginOption[] }
}

/** How one `run` goes. */
export interface RunOptions {
  /** What becomes of a call that needs a person. `ask` and `wait` queue it, and `deny`, the default, refuses it. */
  approvals?: 'ask' | 'wait' | 'deny'
  /** Whether the host goes on when the team is quiet. Default: `false`. */
  stay?: boolean
  /** Forgets histories, mail and tasks first. */
  fresh?: boolean
  /** Stops the team, resumably, when it aborts. `run` then resolves with the status `stopped`. */
  signal?: AbortSignal
  /** A shell command that must pass when the team is quiet. The lead gets one chance to have a failure mended. */
  check?: string
}

/** Whose call `team.check` judges. */
export interface CheckOptions {
  /** The member that makes the call. Default: the lead. */
  as?: string
  /** Default: the mode that the member is in, or starts in. */
  mode?: Mode
}

/** `rules` are the `allow` rules that would spare the question. */
export type CheckResult = Decision & { rules?: string[]; similarRules?: string[] }

/** A team as its files tell it, running or not. Reading it never executes the config. */
export interface StoredTeam {
  name: string
  paths: TeamPaths
  /** The pid of its host, if one is running. */
  hostPid(): Promise<number | undefined>
  /** Keeps a host from starting, until the function that it gives is called. Refused while the team runs. */
  lock(): Promise<() => void>
  /** The status of a team that is not running. */
  status(): TeamStatus
  /** The run that `status` tells of, as far as it has come. Absent if none has begun. */
  lastRun(): (Pick<Result, 'text' | 'reason' | 'denied'> & { startedAt: number }) | undefined
  pending(): PermissionRequest[]
  /** Decisions on calls, and entries with a `note`, which are none. */
  audit(): Iterable<AuditEntry>
  /** The hash of the audit log's last entry. */
  auditHash(): string | undefined
  history(member: string, query?: HistoryQuery): HistoryPage
  /** What a plugin put in `swarm.store`. */
  read<T>(name: string, schema: z.ZodType<T>, dir?: string): Iterable<T>
  /** Removes the team and its tasks. Refused while it runs. Memory and worktrees stay. */
  delete(): Promise<void>
}

/** Where to look for a stored team. */
export interface FindTeamOptions {
  /** A folder in the project. Default: the current one. */
  cwd?: string
  /** Where state is kept. Default: `$SWARM_HOME`, or `~/.swarm`. */
  home?: string
  /** Also finds a team that was deleted, unless another project has taken its name. It reads as empty. */
  orDeleted?: boolean
  /** Default: the real one. A plugin passes `swarm.system`. */
  system?: System
}
