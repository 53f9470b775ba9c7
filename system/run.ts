import { spawn, type ChildProcess, type SpawnOptions } from 'node:child_process'
import { once } from 'node:events'
import { closeSync, existsSync } from 'node:fs'
import type { Socket } from 'node:net'
import { setImmediate, setTimeout as sleep } from 'node:timers/promises'
import { messageOf, SwarmError } from '../core/errors.js'
import type { ProcessExit, ProcessRequest } from '../core/system.js'
import { ignore, settlesWithin } from '../core/waiting.js'
import { realPipes } from './real-pipes.js'
import { takeSlot } from './slots.js'
import { shellOutput } from './shell-output.js'
import { FAMILY, watchGroup } from './watchdog.js'

// The program starts only once the watchdog knows its group, so no moment of our death can orphan it.
const GATE = 'read -r _ <&3 && exec "$@" 3<&-'
const TERM_GRACE_MS = 1000
const DRAIN_MS = 100
const LEFTOVER_POLL_MS = 500

/** Runs a program in a process group of its own. */
export async function runProcess(request: ProcessRequest): Promise<ProcessExit> {
  const free = await takeSlot(request.signal)
  const exit = runInGroup(request)
  void exit.then(({ leftovers }) => leftovers).then(free, free)
  return exit
}

async function runInGroup(request: ProcessRequest): Promise<ProcessExit> {
  const { argv, cwd, env, stdin, signal, onOutput } = request
  const pipes = request.realPipes ? await realPipes() : []
  const [out = 'pipe', err = 'pipe'] = pipes.map(({ writer }) => writer)
  let child: ReturnType<typeof start>
  try {
    signal.throwIfAborted()
    if (!existsSync(cwd))
      throw new SwarmError('NO_FOLDER', `Could not run ${argv[0]}: the folder ${cwd} does not exist.`)
    child = start(argv, { cwd, env, detached: true, stdio: [stdin ? 'pipe' : 'ignore', out, err, 'pipe'] })
  } finally {
    // With no writer left, a reader ends and closes by itself.
    for (const { writer } of pipes) closeSync(writer)
  }
  if (!child.pid) throw notStarted(argv, (await once(child, 'error'))[0])
  const output = { stdout: pipes[0]?.reader ?? child.stdout, stderr: pipes[1]?.reader ?? child.stderr }
  const { pid } = child
  const unwatch = watchGroup(pid)
  ;(child.stdio[3] as Socket).on('error', ignore).end('\n')
  if (child.stdin) stdin?.pipe(child.stdin.on('error', ignore))
  const drained = (['stdout', 'stderr'] as const).map((name) =>
    once(
      output[name].setEncoding('utf8').on('data', (text: string) => onOutput(text, name)),
      'close',
    ).catch(ignore),
  )

  let killed: Promise<void> | undefined
  const kill = (): void => void (killed = killGroup(pid))
  signal.addEventListener('abort', kill, { once: true })
  const [exitCode] = (await once(child, 'exit')) as [number | null]
  await killed
  // A child that it left running may hold the pipes open for ever.
  const isDrained = await settlesWithin(Promise.all(drained), DRAIN_MS)
  // On a busy host that time can pass before the pipes are read even once. They are read before an immediate runs.
  if (!isDrained) await setImmediate()

  async function release(): Promise<void> {
    while (!killed && signalGroup(pid, 0)) await sleep(LEFTOVER_POLL_MS, undefined, { signal }).catch(ignore)
    signal.removeEventListener('abort', kill)
    await killed
    unwatch()
    output.stdout.destroy()
    output.stderr.destroy()
  }
  const hasLeftovers = !killed && signalGroup(pid, 0)
  const released = release()
  return hasLeftovers ? { exitCode, leftovers: released } : released.then(() => ({ exitCode }))
}

const notStarted = ([program]: string[], cause: unknown): SwarmError =>
  new SwarmError('NOT_STARTED', `Could not run ${program}: ${messageOf(cause)}`)

/** Node throws for some causes, such as a line that is too long, and tells of others in an event. */
function start(argv: string[], options: SpawnOptions): ChildProcess & Record<'stdout' | 'stderr', Socket> {
  try {
    return spawn('/bin/sh', ['-c', GATE, 'swarm', ...argv], options) as ReturnType<typeof start>
  } catch (error) {
    throw notStarted(argv, error)
  }
}

async function killGroup(id: number): Promise<void> {
  const family = await shellOutput(FAMILY, { groups: String(id) })
  let groups = [...new Set([id, ...(family.match(/\d+/g) ?? []).map(Number)])].filter((group) =>
    signalGroup(group, 'SIGTERM'),
  )
  for (const end = Date.now() + TERM_GRACE_MS; Date.now() < end; await sleep(20)) {
    groups = groups.filter((group) => signalGroup(group, 0))
    if (groups.length === 0) return
  }
  for (const group of groups) signalGroup(group, 'SIGKILL')
  await sleep(20)
}

/** Whether the group exists. Its number can't go to another while it does. */
function signalGroup(id: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-id, signal)
  } catch {
    return false
  }
}
