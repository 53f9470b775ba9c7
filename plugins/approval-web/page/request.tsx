import { useEffect, useMemo, useRef, useState } from 'preact/hooks'
import type { RequestRow } from '../../../lib/view/shape.js'
import type { RequestText } from '../view.js'
import { tint } from './format.js'
import { useRead } from './host.js'
import { Answers } from './request-answers.js'
import { Body } from './request-body.js'
import type { Draft } from './request-drafts.js'

// Longer than a double click, and than the time it takes to see that the request has changed.
const SETTLE_MS = 700
const RETRY_MS = 2000

interface Props {
  row: RequestRow
  color?: string
  canAct: boolean
  draft: Draft
  hasNext: boolean
  onLeave(): void
}

export function Request({ row, color, canAct, draft, hasNext, onLeave }: Props) {
  const { text, error } = useText(row)
  const [isReady, setReady] = useState(false)
  const card = useRef<HTMLElement>(null)
  const body = useMemo(() => text && <Body {...text} />, [text])
  useEffect(() => {
    if (!text) return undefined
    // Tab then leads to the answers. The focus is never taken from a field, nor put on a button.
    if (document.activeElement === document.body) card.current?.focus({ preventScroll: true })
    const timer = setTimeout(() => setReady(true), SETTLE_MS)
    return () => clearTimeout(timer)
  }, [text])
  const { sending, problem } = draft

  return (
    <article ref={card} tabIndex={-1} class={`request of-${text?.kind ?? 'command'}`} aria-busy={Boolean(sending)}>
      <h3>
        <span class="name" style={tint(color)}>
          {row.member}
        </span>{' '}
        {text?.kind === 'plan' ? 'submits a plan' : `wants ${row.toolName}`}
        {row.topic && <span class="topic">{row.topic}</span>}
        {row.forLead && <span class="muted"> · the lead is to answer, but you may</span>}
      </h3>
      {body ?? <p class="muted">{row.outcome ? row.summary : (error ?? 'Loading…')}</p>}
      {row.soFar.map((line) => (
        <p key={line} role="status">
          {line}
        </p>
      ))}
      <Answers text={text} draft={draft} isOn={isReady && canAct && !sending && !row.outcome} />
      {sending && <p role="status">Sending your {sending.approved ? 'approval' : 'rejection'}…</p>}
      {problem && !row.outcome && (
        <p class="warning" role="alert">
          {problem}
        </p>
      )}
      {row.outcome && !sending && (
        <p class="closed" role="status">
          <b>Already {row.outcome}</b>
          <button onClick={onLeave}>{hasNext ? 'Next request' : 'Close'}</button>
        </p>
      )}
    </article>
  )
}

/** Tries until it has the text, and then keeps it: the host no longer serves that of a closed request. */
function useText({ id, outcome }: RequestRow): { text?: RequestText; error?: string } {
  const kept = useRef<RequestText | undefined>(undefined)
  const [hasFailed, setFailed] = useState(false)
  const { reply, error } = useRead<RequestText>(`requests/${id}`, hasFailed ? RETRY_MS : undefined)
  kept.current ??= reply
  const shouldRetry = Boolean(error) && !kept.current && !outcome
  useEffect(() => setFailed(shouldRetry), [shouldRetry])
  return { text: kept.current, error }
}
