import * as z from 'zod'
import { runCleanUps, type CleanUp } from '../clean-ups.js'
import { messageOf } from '../errors.js'
import { callHook } from '../plugin/hooks.js'
import { awakeTimer } from '../awake-timer.js'
import type { Host } from '../team/host.js'
import { ignore, settlesWithin } from '../waiting.js'
import type { MemberRuntime } from '../plugin/agent.js'
import { captureOutput, type Output } from './output.js'

/** A program about to run for a member. `env` is its whole environment. */
export const command = z.strictObject({
  argv: z.array(z.string()).min(1),
  cwd: z.string(),
  env: z.record(z.string(), z.string()),
})
export type Command = z.infer<typeof command>

export const execParams = z.object({
  argv: z.array(z.string()).min(1),
  /** Default: the member's. */
  cwd: z.string().optional(),
  /** Added to the environment, which holds no model keys, and of the `.env` only what `passEnv` names. */
  env: z.record(z.string(), z.string()).optional(),
  timeoutMs: z.number().positive().optional(),
  /** Returns at once. The output goes to `logPath`, and the program ends with the member. */
  background: z.boolean().optional(),
  /** How long to wait for a `background` program. One that ends by then gives its code and output, and no `logPath`. */
  waitMs: z.number().positive().optional(),
  /** Skips `onExec`. Only for a plugin's own fixed commands, never for what a model or a repo can shape. */
  trusted: z.boolean().optional(),
})
export type ExecRequest = z.infer<typeof execParams> & { signal?: AbortSignal }

export const execResult = z.object({
  /** `null` if a signal ended it, or it runs in the background. */
  exitCode: z.number().nullable(),
  /** Both streams together, cut in the middle if long. */
  output: z.string(),
  timedOut: z.boolean(),
  logPath: z.string().optional(),
})
export type ExecResult = z.infer<typeof execResult>

export type Exec = (request: ExecRequest) => Promise<ExecResult>

/** Runs a member's programs. None outlives the member: its end waits for them. */
export function createExec(host: Host, member: Omit<MemberRuntime, 'exec'>): Exec {
  const running = new Map<AbortController, Promise<unknown>>()
  member.signal.addEventListener('abort', () => {
    for (const controller of running.keys()) controller.abort()
  })
  member.onClose(() => Promise.all(running.values()))
  const warn = (error: unknown): void => host.emit({ type: 'notice', level: 'warning', text: messageOf(error) })

  function start(request: ExecRequest, output: Output, ending: AbortController): Promise<number | null> {
    const { argv, cwd = member.spec.cwd } = request
    const { signal } = ending
    const cleanUps: CleanUp[] = []
    const env = { ...host.secrets.scrub(host.system.env), ...request.env, SWARM_MEMBER: member.spec.agentId }
    const context = { member: { ...member, exec }, signal, onClose: (cleanUp: CleanUp) => void cleanUps.push(cleanUp) }
    const prepared = request.trusted
      ? Promise.resolve({ argv, cwd, env })
      : callHook(host.hooks.onExec, { argv, cwd, env }, context)
    const exit = prepared.then((ready) => host.system.run({ ...ready, signal, onOutput: output.write }))
    const gone = exit
      .then(({ leftovers }) => leftovers, ignore)
      .then(() => (ending.abort(), runCleanUps(cleanUps, warn)))
      .then(() => running.delete(ending))
    running.set(ending, gone)
    return exit.then(async ({ exitCode, leftovers }) => (leftovers ?? (await gone), exitCode))
  }

  async function exec(request: ExecRequest): Promise<ExecResult> {
    member.signal.throwIfAborted()
    request.signal?.throwIfAborted()
    const output = captureOutput(host, member.spec.name, request.background)
    const ending = new AbortController()
    const exited = start(request, output, ending)
    if (request.background) {
      if (request.waitMs && (await settlesWithin(exited, request.waitMs)))
        return { exitCode: await exited, output: output.finish(), timedOut: false }
      void exited
        .then((code) => `[exit code ${code}]`, messageOf)
        .then((last) => (output.write(`\n${last}\n`), output.finish()))
      return { exitCode: null, output: '', timedOut: false, logPath: output.path }
    }
    let timedOut = false
    const end = (): void => ending.abort()
    function timeUp(): void {
      timedOut = true
      end()
    }
    const cancelTimer = request.timeoutMs ? awakeTimer(request.timeoutMs, timeUp) : ignore
    request.signal?.addEventListener('abort', end)
    try {
      return { exitCode: await exited, output: output.finish(), timedOut }
    } finally {
      cancelTimer()
      request.signal?.removeEventListener('abort', end)
    }
  }
  return exec
}
