import type { Command, MemberRuntime } from '../../core/index.js'
import type { MayConnect } from './relay.js'

export interface Network {
  /** Until `signal` aborts, or a newer command starts, connections count as this command's. */
  begin(command: Command, signal: AbortSignal): void
  mayConnect: MayConnect
}

/** Asks before a member's commands connect to a host, and remembers the approved ones. */
export function memberNetwork(member: MemberRuntime): Network {
  const approved = new Set<string>()
  let running: { line: string; signal: AbortSignal; asked: Map<string, Promise<boolean>> }[] = []

  async function ask(line: string, signal: AbortSignal, host: string, port?: number): Promise<boolean> {
    const description = `Connect to ${host}${port ? ` (port ${port})` : ''} from: ${line}`
    const call = { kind: 'sandbox_permission' as const, toolName: 'Network', description, input: { host, port } }
    // It throws when the command ends first, which withdraws the request.
    const decision = await member.requestPermission(call, signal).catch(() => undefined)
    if (decision?.behavior === 'allow') approved.add(host)
    return approved.has(host)
  }

  return {
    begin({ argv }, signal) {
      const line = (argv[1] === '-c' && argv.length === 3 && argv[2]) || argv.join(' ')
      running = [...running.filter((each) => !each.signal.aborted), { line, signal, asked: new Map() }]
    },
    async mayConnect(given, port) {
      const host = given.toLowerCase()
      if (approved.has(host)) return true
      // The proxy can't tell which of a sandbox's commands connects.
      const command = running.findLast(({ signal }) => !signal.aborted)
      if (!command) return false
      // A command asks once for a host, however many connections it opens and however often it retries.
      const answer = command.asked.get(host) ?? ask(command.line, command.signal, host, port)
      command.asked.set(host, answer)
      return answer
    },
  }
}
