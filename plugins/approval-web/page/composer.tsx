import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import type { MemberRow } from '../../../lib/view/shape.js'
import { addressOf, EVERYONE } from './address.js'
import { post } from './host.js'

interface Draft {
  chosen?: string
  typed: string
  isSending?: boolean
  error?: string
  sentTo?: string
}

interface ComposerProps {
  members: MemberRow[]
  canAct: boolean
  /** The member in whose view it stands. Without one, the recipient is chosen from a list. */
  member?: string
  onSent: () => void
}

const drafts = new Map<string, Draft>()
const redraws = new Map<string, (draft: Draft) => void>()

/** A draft outlives its composer, so that a look at another view loses neither the text nor why it was not sent. */
function useDraft(place: string): [read: () => Draft, edit: (change: Partial<Draft>) => void] {
  const [, redraw] = useState<Draft>()
  useLayoutEffect(() => {
    redraws.set(place, redraw)
    return () => void redraws.delete(place)
  }, [place])
  const read = (): Draft => drafts.get(place) ?? { typed: '' }
  function edit(change: Partial<Draft>): void {
    drafts.set(place, { ...read(), ...change })
    redraws.get(place)?.(read())
  }
  return [read, edit]
}

export function Composer({ members, canAct, member, onSent }: ComposerProps) {
  const [draft, edit] = useDraft(member ?? '')
  const names = members.map(({ name }) => name)
  const { chosen = member ?? names[0] ?? EVERYONE, typed, isSending, error, sentTo } = draft()
  const { to, text } = addressOf(typed, chosen, names)
  const field = useRef<HTMLTextAreaElement>(null)
  useLayoutEffect(() => void (field.current && fit(field.current)), [typed])

  async function send(event: Event): Promise<void> {
    event.preventDefault()
    const sent = draft().typed
    const { named, ...message } = addressOf(sent, chosen, names)
    if (!canAct || draft().isSending || !sent.trim()) return
    if (!message.to) return edit({ error: `No member is named "${named}". Use a member’s name, or @all.` })
    if (!message.text.trim()) return edit({ error: `Write the message after @${named}.` })
    edit({ isSending: true, error: undefined })
    try {
      await post('messages', message)
      // What was typed while it was on its way starts the next one.
      const now = draft().typed
      edit({ isSending: false, typed: now.startsWith(sent) ? now.slice(sent.length) : now, sentTo: message.to })
      onSent()
    } catch (failure) {
      edit({ isSending: false, error: (failure as Error).message })
    }
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return
    // A phone's keyboard has no Shift-Enter, so there Enter starts a line.
    if (event.ctrlKey || event.metaKey || !matchMedia('(pointer: coarse)').matches) void send(event)
  }

  const shown = to ?? chosen
  return (
    <form class="composer" onSubmit={send}>
      <textarea
        aria-label="Message"
        placeholder={canAct ? `Write to ${wordFor(shown)}` : 'The team cannot take a message now'}
        title="Enter sends, and Shift-Enter starts a line. Begin with @name or @all to choose who reads it."
        rows={1}
        ref={field}
        // A host that is slow for a moment must not take the keys from under someone who is typing.
        disabled={!canAct && !typed}
        value={typed}
        onInput={({ currentTarget }) => edit({ typed: currentTarget.value, error: undefined, sentTo: undefined })}
        onKeyDown={onKeyDown}
      />
      {!member && (
        <select
          aria-label="Recipient"
          disabled={!canAct}
          value={shown}
          onChange={({ currentTarget }) => edit({ chosen: currentTarget.value, typed: to ? text : typed })}
        >
          {[...new Set([EVERYONE, ...names, shown])].map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      )}
      <button disabled={!canAct || isSending}>{isSending ? 'Sending…' : 'Send'}</button>
      {error && (
        <p class="danger text" role="alert">
          {error}
        </p>
      )}
      {member && sentTo && (
        <p class="muted" role="status">
          Sent to {wordFor(sentTo)}.
        </p>
      )}
    </form>
  )
}

const wordFor = (to: string): string => (to === EVERYONE ? 'everyone' : to)

function fit(field: HTMLTextAreaElement): void {
  field.style.height = 'auto'
  if (field.value) field.style.height = `${field.scrollHeight + field.offsetHeight - field.clientHeight}px`
}
