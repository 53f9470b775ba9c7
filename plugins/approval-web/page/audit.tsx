import { useState } from 'preact/hooks'
import type { AuditPage } from '../view.js'
import { clock } from './format.js'
import { useRead } from './host.js'

export function Audit() {
  const [filter, setFilter] = useState('')
  // The log is read from its start, so it is read again only when the person asks.
  const [round, setRound] = useState(0)
  const { reply, error } = useRead<AuditPage>(`audit?filter=${encodeURIComponent(filter)}&round=${round}`)
  return (
    <>
      <div class="bar">
        <input
          type="search"
          aria-label="Filter"
          placeholder="Filter by member, tool, decision or text"
          onInput={({ currentTarget }) => setFilter(currentTarget.value)}
        />
        <span class="muted" role="status">
          {error ?? (reply && `${reply.rows.length} of ${reply.matches}`)}
        </span>
        <button onClick={() => setRound(round + 1)}>Refresh</button>
      </div>
      <div class="scroll" tabIndex={0}>
        <table>
          <thead>
            <tr>
              <th>Time</th>
              <th>Decision</th>
              <th>Member</th>
              <th class="wide">Call</th>
              <th>By</th>
            </tr>
          </thead>
          <tbody>
            {reply?.rows.map(({ at, behavior, member, call, by, reason }, index) => (
              <tr key={index}>
                <td class="muted" title={new Date(at).toLocaleString()}>
                  {clock(at)}
                </td>
                <td>
                  <span class={`state ${behavior}`}>{behavior}</span>
                </td>
                <td class="whole">{member}</td>
                <td class="text">
                  <code>{call}</code>
                  <div class="muted">{reason}</div>
                </td>
                <td>{by}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </>
  )
}
