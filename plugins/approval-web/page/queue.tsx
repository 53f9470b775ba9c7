import { useRef, useState } from 'preact/hooks'
import type { RequestRow } from '../../../lib/view/shape.js'
import type { PanelProps } from './panel.js'
import { useDrafts } from './request-drafts.js'
import { Request } from './request.js'

/**
 * One request is open at a time, and only the person changes which. If it is withdrawn or answered elsewhere, it stays
 * open and says so, so that a click meant for it lands on no other.
 */
export function Queue({ view: { pending, answered, members, team }, canAct }: PanelProps) {
  const shown = useRef<RequestRow | undefined>(undefined)
  const [, redraw] = useState({})
  const drafts = useDrafts()
  const waiting = pending.filter(({ id }) => !drafts.of(id).isSettled)
  const yours = waiting.filter(({ forLead }) => !forLead)
  const kept = shown.current && !drafts.of(shown.current.id).isSettled ? shown.current : undefined
  const open = kept ? latest(kept, pending, answered) : yours[0]
  const others = [...yours, ...waiting.filter(({ forLead }) => forLead)].filter(({ id }) => id !== open?.id)
  const last = answered.at(-1)
  shown.current = open

  function choose(row?: RequestRow): void {
    shown.current = row
    redraw({})
  }

  return (
    <section class={canAct && yours.length > 0 ? 'queue needed' : 'queue'} aria-label="Requests">
      <div class="queue-head">
        <h2 aria-live="polite">{headline(yours.length, canAct)}</h2>
        {last && last.id !== open?.id && (
          <p class="cut muted">
            Last {last.outcome} · {last.member} · <code>{last.summary}</code>
          </p>
        )}
      </div>
      {team.refusesRequests && team.running && !open && (
        <p class="muted">
          This team refuses whatever it would ask. To answer here, start it with <code>--approvals wait</code>.
        </p>
      )}
      {open && (
        <Request
          key={open.id}
          row={open}
          color={members.find(({ name }) => name === open.member)?.color}
          canAct={canAct}
          draft={drafts.of(open.id)}
          onLeave={() => choose()}
          hasNext={yours.length > 0}
        />
      )}
      {others.length > 0 && (
        <div class="others" role="group" aria-label="Other requests">
          {others.map((row) => (
            <button key={row.id} class="cut" onClick={() => choose(row)}>
              {row.forLead && <span class="muted">For the lead · </span>}
              {drafts.of(row.id).problem && <span class="warning">Not settled · </span>}
              <b>{row.member}</b> <span class="muted">{row.toolName}</span>
              {row.topic && <span class="topic">{row.topic}</span>} <code>{row.summary}</code>
            </button>
          ))}
        </div>
      )}
    </section>
  )
}

/** A request that left the queue with no answer on record was withdrawn. */
const latest = (row: RequestRow, pending: RequestRow[], answered: RequestRow[]): RequestRow =>
  [...answered, ...pending].findLast(({ id }) => id === row.id) ?? { ...row, outcome: row.outcome ?? 'withdrawn' }

function headline(waiting: number, canAct: boolean): string {
  if (waiting === 0) return 'Nothing waits for you'
  return canAct ? `${waiting} waiting for you` : 'No answer can be given until the host runs'
}
