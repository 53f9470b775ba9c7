import assert from 'node:assert/strict'
import { spawn, spawnSync } from 'node:child_process'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import type { SwarmEvent } from '../../core/index.js'
import type { ContractProject } from './index.js'

type EventOf<Type> = SwarmEvent & { type: Type }

/** A running `swarm up --json`. */
export interface Host {
  pid?: number
  events<Type extends SwarmEvent['type']>(type: Type): EventOf<Type>[]
  /** A member's tool results so far. */
  results(member: string): { text: string; isError: boolean }[]
  /** A member's reports so far. */
  reports(member: string): string[]
  /** Waits for a truthy value. A failure shows what the host printed. */
  until<T>(what: string, probe: () => T): Promise<NonNullable<T>>
  /** Waits for the host to end with this status. */
  ends(status: string): Promise<void>
  kill(signal: NodeJS.Signals): Promise<void>
}

// A limit for hangs. No case measures speed.
export const PATIENCE_MS = 45_000

/** A zombie counts as gone: in a container, nothing may reap it. */
export const isAlive = (pid: number): boolean =>
  /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout.trim())

export function startHost({ bin, dir, env }: ContractProject, args: string[]): Host {
  const child = spawn(process.execPath, [bin, 'up', '--json', ...args], {
    cwd: dir,
    env,
    stdio: ['ignore', 'pipe', 'pipe'],
  })
  const lines: string[] = []
  const parsed: SwarmEvent[] = []
  let complaints = ''
  let isOver = false
  const output = createInterface({ input: child.stdout }).on('line', (line) => lines.push(line))
  child.stderr.on('data', (chunk) => (complaints += chunk))
  const over = Promise.all([
    new Promise((done) => child.on('exit', done)),
    new Promise((done) => output.on('close', done)),
  ]).then(() => void (isOver = true))
  const printed = (): string => [...lines.slice(-15).map((line) => line.slice(0, 400)), complaints].join('\n')

  function events<Type extends SwarmEvent['type']>(type: Type): EventOf<Type>[] {
    for (const line of lines.slice(parsed.length)) parsed.push(JSON.parse(line))
    return parsed.filter((event): event is EventOf<Type> => event.type === type)
  }

  async function until<T>(what: string, probe: () => T): Promise<NonNullable<T>> {
    for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await sleep(25)) {
      const value = probe()
      if (value) return value
      if (isOver && child.exitCode) break
    }
    return assert.fail(`Waited in vain for ${what}. The host printed:\n${printed()}`)
  }

  return {
    pid: child.pid,
    events,
    until,
    results: (name) => events('tool_end').filter(({ member }) => member === name),
    reports: (name) =>
      events('message').flatMap(({ message: { type, from, text } }) =>
        type === 'report' && from === name ? text : [],
      ),
    async ends(status) {
      await until('the host to end', () => isOver)
      assert.equal(events('result')[0]?.status, status, `The run was not ${status}. The host printed:\n${printed()}`)
    },
    async kill(signal) {
      child.kill(signal)
      const force = setTimeout(() => child.kill('SIGKILL'), 10_000)
      await over
      clearTimeout(force)
    },
  }
}
