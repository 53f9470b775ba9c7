import { runCleanUps, type CleanUp } from '../clean-ups.js'
import { messageOf } from '../errors.js'
import { callHook } from '../plugin/hooks.js'
import { awakeTimer } from '../awake-timer.js'
import type { RuntimeHost } from './host.js'
import { ignore, settlesWithin } from '../waiting.js'
import type { MemberRuntime } from '../plugin/agent.js'
import type { Exec, ExecRequest, ExecResult } from '../shapes/exec.js'
import { captureOutput, type Output } from './output.js'

/** Runs a member's programs. None outlives the member: its end waits for them. */
export function createExec(host: RuntimeHost, member: Omit<MemberRuntime, 'exec'>): Exec {
  const running = new Map<AbortController, Promise<unknown>>()
  member.signal.addEventListener('abort', () => {
    for (const controller of running.keys()) controller.abort()
  })
  member.onClose(() => Promise.all(running.values()))
  const warn = (error: unknown): void => host.emit({ type: 'notice', level: 'warning', text: messageOf(error) })

  function start(request: ExecRequest, output: Output, ending: AbortController): Promise<number | null> {
    const { argv, cwd = member.spec.cwd, unsandboxed, byHost } = request
    const { signal } = ending
    const cleanUps: CleanUp[] = []
    const env = { ...host.secrets.scrub(host.system.env), ...request.env, SWARM_MEMBER: member.spec.agentId }
    const context = { member: { ...member, exec }, signal, onClose: (cleanUp: CleanUp) => void cleanUps.push(cleanUp) }
    const prepared = request.trusted
      ? Promise.resolve({ argv, cwd, env })
      : callHook(host.hooks.onExec, { argv, cwd, env }, { ...context, unsandboxed, byHost })
    const exit = prepared.then((ready) =>
      host.system.run({ ...ready, signal, realPipes: true, onOutput: output.write }),
    )
    const gone = exit
      .then(({ leftovers }) => leftovers, ignore)
      .then(() => {
        ending.abort()
        return runCleanUps(cleanUps, warn)
      })
      .then(() => running.delete(ending))
    running.set(ending, gone)
    return exit.then(async ({ exitCode, leftovers }) => {
      if (!leftovers) await gone
      return exitCode
    })
  }

  async function exec(request: ExecRequest): Promise<ExecResult> {
    member.signal.throwIfAborted()
    request.signal?.throwIfAborted()
    const { watch } = request
    let onOutput = watch?.onOutput
    const output = captureOutput(host, member.spec.name, request.background, (text) => onOutput?.(text))
    const ending = new AbortController()
    const exited = start(request, output, ending)
    const end = (): void => ending.abort()
    if (request.background) {
      watch?.signal.addEventListener('abort', end)
      if (request.waitMs && (await settlesWithin(exited, request.waitMs)))
        return { exitCode: await exited, output: output.finish(), timedOut: false }
      void exited
        .catch((error: unknown) => {
          output.write(`\n${messageOf(error)}`)
          return null
        })
        .then((code) => {
          output.finish()
          onOutput = undefined
          output.write(`\n[exit code ${code}]\n`)
          return watch?.onEnd(code)
        })
        .catch(warn)
      return { exitCode: null, output: '', timedOut: false, logPath: output.path }
    }
    let timedOut = false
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
