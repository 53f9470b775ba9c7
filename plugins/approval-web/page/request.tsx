import { useEffect, useMemo, useRef, useState } from 'preact/hooks'
import type { RequestRow, RequestText } from '../view.js'
import { tint } from './format.js'
import { post, useRead } from './host.js'

// Longer than a double click, and than the time it takes to see that the request has changed.
const SETTLE_MS = 700
// Past this, an element a line would stall the tab, so the diff is shown without colour.
const MAX_COLORED_LINES = 10_000
const LINE_CLASSES: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'muted' }

interface Props {
  row: RequestRow
  color?: string
  onAnswered(): void
  onNext(): void
}

export function Request({ row, color, onAnswered, onNext }: Props) {
  const { reply, error } = useRead<RequestText>(`requests/${row.id}`)
  const [isReady, setReady] = useState(false)
  const [note, setNote] = useState<string>()
  const [reason, setReason] = useState('')
  const [rule, setRule] = useState('')
  const [span, setSpan] = useState<string>()
  const card = useRef<HTMLElement>(null)
  const body = useMemo(() => reply && <Body {...reply} />, [reply])
  useEffect(() => {
    if (!reply) return undefined
    // Tab then leads to the answers. The focus is never taken from a field, nor put on a button.
    if (document.activeElement === document.body) card.current?.focus({ preventScroll: true })
    const timer = setTimeout(() => setReady(true), SETTLE_MS)
    return () => clearTimeout(timer)
  }, [reply])

  async function answer(given: {
    approved: boolean
    always?: boolean
    similar?: boolean
    rule?: string
    for?: string
    reason?: string
  }): Promise<void> {
    if (!isReady) return
    setReady(false)
    try {
      const outcome = await post<{ status: string; reason?: string }>(`requests/${row.id}`, given)
      if (outcome.status !== 'pending') return onAnswered()
      setNote(`Still pending. ${outcome.reason}`)
    } catch (failure) {
      setNote((failure as Error).message)
    }
    setReady(true)
  }

  return (
    <article ref={card} tabIndex={-1}>
      <h3>
        <span class="name" style={tint(color)}>
          {row.member}
        </span>{' '}
        {reply?.kind === 'plan' ? 'submits a plan' : `wants ${row.toolName}`}
        {row.topic && <span class="topic">{row.topic}</span>}
      </h3>
      {body ?? <p class="muted">{error ?? 'Loading…'}</p>}
      {row.soFar.map((line) => (
        <p key={line} role="status">
          {line}
        </p>
      ))}
      {row.outcome ? (
        <p class="answers" role="status">
          <b>Already {row.outcome}</b>
          <button onClick={onNext}>Next request</button>
        </p>
      ) : (
        <form
          class="answers"
          onSubmit={(event) => {
            event.preventDefault()
            void answer({ approved: false, reason: reason.trim() || undefined })
          }}
        >
          <button type="button" class="primary" disabled={!isReady} onClick={() => answer({ approved: true })}>
            Approve once
          </button>
          {Boolean(reply?.rules.length) && (
            <button
              type="button"
              disabled={!isReady}
              onClick={() => answer({ approved: true, always: true, for: span })}
            >
              Always
            </button>
          )}
          {Boolean(reply?.similarRules.length) && (
            <button
              type="button"
              disabled={!isReady}
              onClick={() => answer({ approved: true, similar: true, for: span })}
            >
              Similar
            </button>
          )}
          <span class="rejection">
            <input
              aria-label="Reason for rejecting"
              placeholder="Reason for rejecting"
              value={reason}
              onInput={({ currentTarget }) => setReason(currentTarget.value)}
            />
            <button class="danger" disabled={!isReady}>
              Reject
            </button>
          </span>
        </form>
      )}
      {reply?.isGrantable && !row.outcome && (
        <form
          class="answers"
          onSubmit={(event) => {
            event.preventDefault()
            void answer({ approved: true, rule, for: span })
          }}
        >
          <select
            aria-label="How long a grant lasts"
            onChange={({ currentTarget }) => setSpan(currentTarget.value || undefined)}
          >
            <option value="">Grants last for good</option>
            <option value="1h">Grants last 1 hour</option>
            <option value="8h">Grants last 8 hours</option>
            <option value="7d">Grants last 7 days</option>
          </select>
          <input
            aria-label="A rule of your own"
            placeholder="A rule of your own"
            value={rule}
            onInput={({ currentTarget }) => setRule(currentTarget.value)}
          />
          <button disabled={!isReady || !rule.trim()}>Grant rule</button>
        </form>
      )}
      {note && !row.outcome && (
        <p class="warning" role="alert">
          {note}
        </p>
      )}
    </article>
  )
}

function Body({ kind, text, cwd, reason, rules, similarRules }: RequestText) {
  const lines = text.split('\n')
  const isColored = kind === 'diff' && lines.length <= MAX_COLORED_LINES
  return (
    <>
      <pre tabIndex={0} aria-label={`The ${kind}`}>
        {isColored
          ? lines.map((line, index) => (
              <div key={index} class={index === 0 ? 'muted' : LINE_CLASSES[line.charAt(0)]}>
                {line || ' '}
              </div>
            ))
          : text}
      </pre>
      <dl>
        {(lines.length > 10 || text.length > 400) && (
          <>
            <dt>Length</dt>
            <dd class="warning">
              {lines.length.toLocaleString('en')} {lines.length > 1 ? 'lines' : 'line'},{' '}
              {text.length.toLocaleString('en')} characters
            </dd>
          </>
        )}
        {kind === 'command' && (
          <>
            <dt>Folder</dt>
            <dd>
              <code>{cwd}</code>
            </dd>
          </>
        )}
        {reason && (
          <>
            <dt>Why it asks</dt>
            <dd>{reason}</dd>
          </>
        )}
        {rules.length > 0 && (
          <>
            <dt>Always adds</dt>
            <dd>
              <code>{rules.join('\n')}</code>
            </dd>
          </>
        )}
        {similarRules.length > 0 && (
          <>
            <dt>Similar adds</dt>
            <dd>
              <code>{similarRules.join('\n')}</code>
            </dd>
          </>
        )}
      </dl>
    </>
  )
}
