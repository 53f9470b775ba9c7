import { userInfo } from 'node:os'
import { clearScreenDown, createInterface, cursorTo, moveCursor } from 'node:readline'
import {
  LEAD,
  messageOf,
  printable,
  USER,
  type Lifetime,
  type PermissionRequest,
  type Swarm,
} from '../../core/index.js'

const HELP =
  'Type to write to the lead, or "@name text". "/y 1", "/n 1 why" and "/a 1" answer request 1. "/quit" stops the team.'

/** A line prompt. Only a whole line that names a request answers it. Returns the way to print above the prompt. */
export function openPrompt(swarm: Swarm, { signal }: Lifetime): (text: string) => void {
  const { stdin, stdout } = process
  const lines = createInterface({ input: stdin, output: stdout, prompt: '> ' })
  const numbered: string[] = []

  function show(text: string): void {
    if (!signal.aborted) moveCursor(stdout, 0, -lines.getCursorPos().rows)
    cursorTo(stdout, 0)
    clearScreenDown(stdout)
    stdout.write(`${text}\n`)
    if (signal.aborted) return
    stdout.write('\n'.repeat(lines.getCursorPos().rows))
    lines.prompt(true)
  }

  async function handle(line: string): Promise<void> {
    const [, verb, number, reason] = /^\/([yna]) +(\d+)(?: +(.*))?$/.exec(line) ?? []
    const [, to = LEAD, text = line] = /^@(\S+) +(.*)$/.exec(line) ?? []
    if (verb) {
      const id = numbered[Number(number) - 1]
      if (!id) return show(`There is no request ${number}.`)
      const outcome = await swarm.approvals.answer(id, {
        approved: verb !== 'n',
        always: verb === 'a',
        reason,
        by: userInfo().username,
      })
      if (outcome.status === 'pending') show(printable(`Still pending. ${outcome.reason}`))
    } else if (line === '/quit') swarm.end('stopped')
    else if (/^\/\w*( |$)/.test(line)) show(HELP)
    else if (line) await swarm.send({ from: USER, to, text })
  }

  lines.on('line', (line) => {
    handle(line.trim()).catch((error: unknown) => show(printable(messageOf(error))))
    if (!signal.aborted) lines.prompt()
  })
  lines.on('SIGINT', () => process.kill(process.pid, 'SIGINT')).on('close', () => swarm.end('stopped'))
  signal.addEventListener('abort', () => lines.close())
  swarm.approvals.watch((request) => {
    if (request.status === 'pending') show(describe(request, numbered.push(request.id)))
  })
  show(HELP)
  return show
}

function describe(
  { workerName, toolName, description, detail, reason, rules = [] }: PermissionRequest,
  number: number,
): string {
  const body = [
    description,
    detail,
    reason && `Why it is asked: ${reason}`,
    rules.length > 0 && `Always would add: ${rules.join(', ')}`,
  ]
  const choices = `/y ${number} approves, /n ${number} [why] rejects${rules.length > 0 ? `, /a ${number} approves always` : ''}`
  return `\x07┌ Request ${number}: ${workerName} wants ${toolName}\n${printable(body.filter(Boolean).join('\n')).replace(/^/gm, '│ ')}\n└ ${choices}`
}
