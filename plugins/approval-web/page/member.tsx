import { useEffect, useRef, useState } from 'preact/hooks'
import type { MemberRow, TaskRow } from '../../../lib/view/shape.js'
import { Composer } from './composer.js'
import { useFollow } from './follow.js'
import { cost, count, tint, tokensOf } from './format.js'
import { useHistory } from './history.js'
import { post } from './host.js'
import { Items } from './item.js'
import type { PanelProps } from './panel.js'

const LEAD = 'team-lead'

type MemberProps = PanelProps & { name: string; onClose: () => void }

/** One member: how it stands, all that it did, and the means to steer it. */
export const Member = (props: MemberProps) => <OneMember key={props.name} {...props} />

function OneMember({ name, onClose, view, canAct, openMember }: MemberProps) {
  const row = view.members.find((member) => member.name === name)
  const latest = view.feed.findLast(({ member, to }) => member === name || to === name)
  const stamp = JSON.stringify([row, latest?.key, Boolean(latest?.result)])
  const { part, error, isReadingEarlier, readEarlier } = useHistory(name, stamp)
  const follow = useFollow()
  const frame = useRef<HTMLDivElement>(null)
  // On a phone the name that opened it may be a screen away.
  useEffect(() => {
    frame.current?.focus({ preventScroll: true })
    frame.current?.scrollIntoView({ block: 'nearest' })
  }, [])

  function onKeyDown({ key, target }: KeyboardEvent): void {
    if (key === 'Escape' && !(target instanceof HTMLTextAreaElement)) onClose()
  }
  function showEarlier(): void {
    follow.hold()
    readEarlier()
  }

  return (
    <div class="member" role="region" aria-label={`Member ${name}`} tabIndex={-1} ref={frame} onKeyDown={onKeyDown}>
      <div class="member-head">
        <h2 class="name text" style={tint(row?.color)}>
          {name}
        </h2>
        {row ? <Figures row={row} /> : <p class="member-figures muted">It has left the team.</p>}
        <div class="member-actions">
          {row && <Steering row={row} canAct={canAct} />}
          <button onClick={onClose}>Close</button>
        </div>
      </div>
      {row && <Standing row={row} canAct={canAct} tasks={view.board.tasks.filter(({ owner }) => owner === name)} />}
      {error && (
        <p class="member-error danger" role="alert">
          Its history could not be read. {error}
        </p>
      )}
      <Items
        label="History"
        items={part?.items ?? []}
        members={view.members}
        follow={follow}
        openMember={openMember}
        owner={name}
      >
        {!part && !error && 'Reading its history…'}
        {part &&
          part.before === undefined &&
          (part.items.length > 0 ? 'Its history starts here.' : 'It has done nothing yet.')}
        {part?.before !== undefined && (
          <button disabled={isReadingEarlier} onClick={showEarlier}>
            Show earlier
          </button>
        )}
      </Items>
      {row && row.state !== 'stopped' && (
        <Composer members={view.members} canAct={canAct} member={name} onSent={follow.resume} />
      )}
    </div>
  )
}

function Figures({ row: { state, mode, usage } }: { row: MemberRow }) {
  const figures = [
    mode && `${mode} mode`,
    `${count(usage.steps)} ${usage.steps === 1 ? 'step' : 'steps'}`,
    `${count(tokensOf(usage))} tokens`,
    cost(usage) || 'no price',
  ]
  return (
    <p class="member-figures muted">
      <span class={`state ${state}`}>{state}</span>
      {figures.map((figure) => figure && <span key={figure}>{figure}</span>)}
    </p>
  )
}

function Standing({ row: { state, detail }, tasks, canAct }: { row: MemberRow; tasks: TaskRow[]; canAct: boolean }) {
  const hasFailed = state === 'failed'
  if (!detail && !hasFailed && tasks.length === 0) return null
  const isDone = ({ stage }: TaskRow): number => Number(stage === 'completed')
  return (
    <div class="member-standing" tabIndex={0}>
      {hasFailed && (
        <div class="member-cause">
          <h3>Why it failed</h3>
          <p class="text">{detail ?? 'No cause was recorded.'}</p>
          {canAct && <p class="muted">Write to it to start it again.</p>}
        </div>
      )}
      {!hasFailed && detail && (
        <p class="muted cut" title={detail}>
          {detail}
        </p>
      )}
      <ul aria-label="Its tasks">
        {tasks
          .toSorted((one, other) => isDone(one) - isDone(other))
          .map(({ id, subject, stage, waitsFor }) => (
            <li key={id} class="text">
              <span class={`state ${stage}`}>{stage.replace('_', ' ')}</span> <span class="muted">#{id}</span> {subject}
              {waitsFor.length > 0 && <span class="muted"> waits for #{waitsFor.join(', #')}</span>}
            </li>
          ))}
      </ul>
    </div>
  )
}

/** A stopped member reads no more mail, so Stop asks first. */
function Steering({ row: { name, state }, canAct }: { row: MemberRow; canAct: boolean }) {
  const [isAsking, setAsking] = useState(false)
  const [busy, setBusy] = useState<'interrupt' | 'stop'>()
  const [error, setError] = useState<string>()
  const isOff = !canAct || busy !== undefined
  async function act(verb: 'interrupt' | 'stop'): Promise<void> {
    setAsking(false)
    setError(undefined)
    setBusy(verb)
    await post(`members/${encodeURIComponent(name)}/${verb}`, {}).catch(({ message }: Error) => setError(message))
    setBusy(undefined)
  }
  if (state === 'stopped') return null
  return (
    <>
      <button
        title="Ends its turn. It stays in the team."
        disabled={isOff || !['working', 'waiting'].includes(state)}
        onClick={() => act('interrupt')}
      >
        Interrupt
      </button>
      {name !== LEAD && (
        <button class="danger" disabled={isOff} aria-expanded={isAsking} onClick={() => setAsking(!isAsking)}>
          {busy === 'stop' ? 'Stopping…' : 'Stop'}
        </button>
      )}
      {isAsking && (
        <p class="member-note">
          Once stopped, it reads no more mail.{' '}
          <button class="danger" disabled={isOff} onClick={() => act('stop')}>
            Stop it
          </button>{' '}
          <button onClick={() => setAsking(false)}>Keep it</button>
        </p>
      )}
      {error && (
        <p class="member-note danger" role="alert">
          {error}
        </p>
      )}
    </>
  )
}
