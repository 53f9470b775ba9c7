import { useState } from 'preact/hooks'
import type { MemberRow } from '../../../lib/view/shape.js'
import { cost, count, isUnpriced, tint, tokensOf } from './format.js'
import type { PanelProps } from './panel.js'

const COUNTED = ['failed', 'waiting', 'working', 'starting', 'stopped']
const FILTER_FROM = 13

/** The rest keep the team's order, so that rows don't move under the pointer at every turn. */
const urgency = ({ state }: MemberRow): number => (state === 'failed' ? 0 : state === 'waiting' ? 1 : 2)

export function Roster({
  view: { members, team },
  openMember,
  opened,
  isStale,
}: PanelProps & { opened?: string; isStale: boolean }) {
  const [filter, setFilter] = useState('')
  const tally = COUNTED.map((state) => ({ state, size: members.filter((member) => member.state === state).length }))
  const found = members
    .filter(({ name, state }) => `${name} ${state}`.toLowerCase().includes(filter.trim().toLowerCase()))
    .toSorted((a, b) => urgency(a) - urgency(b))
  return (
    <section class={isStale ? 'roster stale' : 'roster'} aria-label="Members">
      <h2>
        {members.length} {members.length === 1 ? 'member' : 'members'}
        {isStale && <small class="muted">as last seen</small>}
        {tally.map(
          ({ state, size }) =>
            size > 0 &&
            !isStale && (
              <span key={state} class={`state ${state}`}>
                {size} {state}
              </span>
            ),
        )}
      </h2>
      {(members.length >= FILTER_FROM || filter) && (
        <input
          type="search"
          aria-label="Find a member"
          placeholder="Find a member"
          onInput={({ currentTarget }) => setFilter(currentTarget.value)}
        />
      )}
      <ul class="scroll">
        {found.map((member) => (
          <li key={member.name}>
            <Row
              member={member}
              usual={team.running ? 'idle' : 'stopped'}
              isOpen={member.name === opened}
              onOpen={() => openMember(member.name)}
            />
          </li>
        ))}
        {found.length === 0 && <li class="empty">No member matches.</li>}
      </ul>
    </section>
  )
}

interface RowProps {
  member: MemberRow
  /** The state that goes without saying. */
  usual: string
  isOpen: boolean
  onOpen: () => void
}

function Row({ member, usual, isOpen, onOpen }: RowProps) {
  const { name, color, state, detail, usage } = member
  const tokens = `${count(tokensOf(usage))} tokens`
  return (
    <button data-state={state} aria-current={isOpen} onClick={onOpen}>
      <span class="name" style={tint(color)}>
        {name}
      </span>
      <span class="number muted" title={tokens}>
        {isUnpriced(usage) ? tokens : usage.steps > 0 && cost(usage)}
      </span>
      {(state !== usual || detail) && (
        <span class="doing muted" title={detail}>
          <span class={`state ${state}`}>{state}</span> {detail}
        </span>
      )}
    </button>
  )
}
