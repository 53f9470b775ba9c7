import { useState } from 'preact/hooks'
import type { AuditPage } from '../view.js'
import { clock } from './format.js'
import { useRead } from './host.js'

const EVERY_MS = 1000
/** As in `Read: Read a.txt`. Not for Bash, where the second word is part of the command. */
const TOOL_TWICE = /^(?!Bash:)(\w+): \1(?= )/

export function Audit() {
  const [filter, setFilter] = useState('')
  const { reply, error } = useRead<AuditPage>(`audit?filter=${encodeURIComponent(filter)}`, EVERY_MS)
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
      </div>
      <ol class="scroll audit" aria-label="Decisions" tabIndex={0}>
        {reply?.rows.map((row, index) => (
          <Entry key={reply.matches - index} {...row} />
        ))}
        {reply?.matches === 0 && (
          <li class="empty">{filter ? 'No decision matches.' : 'Nothing has been decided yet.'}</li>
        )}
      </ol>
    </>
  )
}

function Entry({ at, behavior, member, call, by, rule, reason }: AuditPage['rows'][number]) {
  // A plugin signs as `PLUGIN: RULE`. Any other rule is one that the answer granted.
  const isByRule = rule !== undefined && by.endsWith(`: ${rule}`)
  return (
    <li class="decision">
      <time class="muted" title={new Date(at).toLocaleString()}>
        {clock(at)}
      </time>
      <span class={`state ${behavior}`}>{behavior}</span>
      <b>{member}</b>
      <div>
        <code class="text">{call.replace(TOOL_TWICE, '$1')}</code>
        <p class="text muted">
          By {isByRule ? by.slice(0, -rule.length - 2) : by}
          {rule && (
            <>
              {isByRule ? ', under ' : ', with the rule '}
              <code class="rule">{rule}</code>
            </>
          )}
          {reason && ` · ${reason}`}
        </p>
      </div>
    </li>
  )
}
