import { once } from 'node:events'
import { LEAD, renderMail, type PermissionRequest, type Swarm } from '../../core/index.js'
import type { OpenTurn, Seat } from './seat.js'

// Clients cut long results short, so what is past this stays unread.
const MAX_CHARS = 40_000
const MAX_LISTED = 20
// Taking a message that is there needs no wait. This bounds the wait for one that a plugin took first.
const TAKE_MS = 2000

export interface Reader {
  /** Text that the assistant is owed. It stays until a ReadMail that was not cancelled returns it. */
  owe(text: string): void
  read(waitMs: number, signal: AbortSignal): Promise<string>
}

export function createReader(swarm: Swarm, seat: Seat): Reader {
  const owed: string[] = []
  let told = new Set<string>()
  const forPerson = (): PermissionRequest[] => swarm.approvals.pending().filter(({ forLead }) => !forLead)
  const hasNews = ({ unread }: OpenTurn): boolean =>
    owed.length > 0 ||
    [...unread.values()].some(({ delivery }) => delivery !== 'silent') ||
    forPerson().some(({ id }) => !told.has(id))

  async function wait(waitMs: number, signal: AbortSignal): Promise<OpenTurn> {
    const timeUp = new AbortController()
    const timer = setTimeout(() => timeUp.abort(), waitMs)
    for (;;) {
      const open = await seat.open(swarm, signal)
      if (hasNews(open) || timeUp.signal.aborted) {
        clearTimeout(timer)
        return open
      }
      await once(seat.changes, 'change', { signal: AbortSignal.any([signal, timeUp.signal]) }).catch(() =>
        signal.throwIfAborted(),
      )
    }
  }

  async function take({ turn, unread }: OpenTurn, signal: AbortSignal): Promise<void> {
    let chars = 0
    for (const [id, { text }] of unread) {
      if (signal.aborted || (chars > 0 && chars + text.length > MAX_CHARS)) return
      chars += text.length
      unread.delete(id)
      const taken = await turn.receive((message) => message.id === id, AbortSignal.timeout(TAKE_MS)).catch(() => {})
      if (taken) owed.push(renderMail([taken]))
    }
  }

  return {
    owe(text) {
      owed.push(text)
      seat.changes.emit('change')
    },
    async read(waitMs, signal) {
      const open = await wait(waitMs, signal)
      await take(open, signal)
      signal.throwIfAborted()
      const requests = forPerson()
      told = new Set(requests.map(({ id }) => id))
      const parts = [
        owed.splice(0).join('\n') || 'No new mail.',
        open.unread.size > 0 && `Unread messages left: ${open.unread.size}. Call ReadMail again.`,
        requests.length > 0 && describeRequests(requests),
        describeTeammates(swarm),
      ]
      return swarm.secrets.redact(parts.filter(Boolean).join('\n\n'))
    },
  }
}

function describeRequests(requests: PermissionRequest[]): string {
  const lines = requests
    .slice(0, MAX_LISTED)
    .map(
      ({ id, workerName, description }) => `- ${id}, from ${workerName}: ${JSON.stringify(description.slice(0, 300))}`,
    )
  return [
    `Requests that wait for a person: ${requests.length}.`,
    ...lines,
    'Do not answer them yourself. Tell the user, who can run `swarm attach`, or `swarm approve ID` or `swarm reject ID`, in the project.',
  ].join('\n')
}

function describeTeammates(swarm: Swarm): string {
  const active = swarm.members
    .list()
    .filter(({ name, state }) => name !== LEAD && ['starting', 'working', 'waiting'].includes(state))
  if (active.length === 0) return 'No teammate is at work.'
  const listed = active.slice(0, MAX_LISTED).map(({ name, state }) => `${name} (${state})`)
  return `At work: ${listed.join(', ')}${active.length > MAX_LISTED ? `, and ${active.length - MAX_LISTED} more` : ''}.`
}
