import * as z from 'zod'
import type { Same } from './same.js'

/** A program about to run for a member. */
export interface Command {
  argv: string[]
  cwd: string
  /** Its whole environment. */
  env: Record<string, string>
}

export interface ExecRequest {
  /** The program, then its arguments. No shell reads them. */
  argv: string[]
  /** Default: the member's. */
  cwd?: string
  /** Added to the environment, which holds no model keys, and of the `.env` only what `passEnv` names. */
  env?: Record<string, string>
  /** Default: no limit. */
  timeoutMs?: number
  /** Returns at once. The output goes to `logPath`, and the program ends with the member. */
  background?: boolean
  /** How long to wait for a `background` program. One that ends by then gives its code and output, and no `logPath`. */
  waitMs?: number
  /** Follows a `background` program, and can end it. Only for a caller that runs beside the member. */
  watch?: {
    /** Gets the output as it comes, without keys. */
    onOutput(text: string): void
    /** Called once, after the last output, if the program got a `logPath`. */
    onEnd(exitCode: number | null): void
    /** Ends the program and its children. */
    signal: AbortSignal
  }
  /** Skips `onExec`. Only for a plugin's own fixed commands, never for what a model or a repo can shape. */
  trusted?: boolean
  /** Tells `onExec` taps that the policy has let this command out of the sandbox. */
  unsandboxed?: boolean
  /** The default for `swarm.members.exec`. It tells `onExec` taps that the member did not choose this command. */
  byHost?: boolean
  /** Ends the program and its children. */
  signal?: AbortSignal
}

export interface ExecResult {
  /** `null` if a signal ended it, or it runs in the background. */
  exitCode: number | null
  /** Both streams together, cut in the middle if long. */
  output: string
  timedOut: boolean
  /** Where a background program's output goes. */
  logPath?: string
}

/** Runs a program where the member runs. */
export type Exec = (request: ExecRequest) => Promise<ExecResult>

const argv = z.array(z.string()).min(1)
const env = z.record(z.string(), z.string())

export const command = z.strictObject({ argv, cwd: z.string(), env })
true satisfies Same<z.output<typeof command>, Command>

export const execParams = z.object({
  argv,
  cwd: z.string().optional(),
  env: env.optional(),
  timeoutMs: z.number().positive().optional(),
  background: z.boolean().optional(),
  waitMs: z.number().positive().optional(),
  trusted: z.boolean().optional(),
  unsandboxed: z.boolean().optional(),
  byHost: z.boolean().optional(),
})
true satisfies Same<z.output<typeof execParams>, Omit<ExecRequest, 'signal' | 'watch'>>

export const execResult = z.object({
  exitCode: z.number().nullable(),
  output: z.string(),
  timedOut: z.boolean(),
  logPath: z.string().optional(),
})
true satisfies Same<z.output<typeof execResult>, ExecResult>
