import { useRef, useState } from 'preact/hooks'
import type { View } from '../view.js'
import { Request } from './request.js'

/**
 * One request is open at a time, and only the person changes which. If it is answered elsewhere while others wait,
 * it stays open and says by whom, so that a click meant for it lands on no other.
 */
export function Queue({ view: { pending, answered, members, team } }: { view: View }) {
  const openId = useRef<string | undefined>(undefined)
  const [own, setOwn] = useState<string>()
  const [, redraw] = useState({})
  const waiting = pending.filter(({ id }) => id !== own)
  const overtaken = waiting.length > 0 && openId.current !== own ? answered : []
  const open = [...waiting, ...overtaken].find(({ id }) => id === openId.current) ?? waiting[0]
  const others = waiting.filter((row) => row !== open)
  const last = answered.at(-1)
  openId.current = open?.id

  function choose(id?: string): void {
    openId.current = id
    redraw({})
  }

  return (
    <section class={open ? 'queue needed' : 'queue'} aria-label="Requests">
      <h2 aria-live="polite">{waiting.length > 0 ? `${waiting.length} waiting for you` : 'Nothing waits for you'}</h2>
      {team.refusesRequests && !open && (
        <p class="muted">
          This team refuses whatever it would ask. To answer here, start it with <code>--approvals wait</code>.
        </p>
      )}
      {open && (
        <Request
          key={open.id}
          row={open}
          color={members.find(({ name }) => name === open.member)?.color}
          onAnswered={() => setOwn(open.id)}
          onNext={() => choose()}
        />
      )}
      {others.length > 0 && (
        <div class="others">
          {others.map(({ id, member, toolName, topic, summary }) => (
            <button key={id} class="cut" onClick={() => choose(id)}>
              <b>{member}</b> <span class="muted">{toolName}</span>
              {topic && <span class="topic">{topic}</span>} <code>{summary}</code>
            </button>
          ))}
        </div>
      )}
      {last && last !== open && (
        <p class="cut muted">
          Last {last.outcome} · {last.member} · <code>{last.summary}</code>
        </p>
      )}
    </section>
  )
}
