import type { MemberRow } from '../view.js'
import { cost, count, tint, tokensOf } from './format.js'

export function Roster({ members }: { members: MemberRow[] }) {
  const tally = ['failed', 'waiting', 'working', 'starting', 'idle', 'stopped']
    .map((state) => ({ state, size: members.filter((member) => member.state === state).length }))
    .filter(({ size }) => size > 0)
  return (
    <section class="roster" aria-label="Members">
      <h2>
        Members
        {tally.map(({ state, size }) => (
          <span key={state} class={`state ${state}`}>
            {size} {state}
          </span>
        ))}
      </h2>
      <ul class={members.length > 12 ? 'scroll dense' : 'scroll'} tabIndex={0}>
        {members.map(({ name, color, state, detail, usage }) => (
          <li key={name}>
            <span class="name cut" style={tint(color)} title={name}>
              {name}
            </span>
            <span class={`state ${state}`}>{state}</span>
            <span class="number muted">{count(tokensOf(usage))} tok</span>
            <span class="number">{cost(usage)}</span>
            <span class="detail cut muted" title={detail}>
              {detail}
            </span>
          </li>
        ))}
      </ul>
    </section>
  )
}
