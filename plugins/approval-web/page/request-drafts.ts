import { useState } from 'preact/hooks'
import { post } from './host.js'

export interface Choice {
  approved: boolean
  always?: boolean
  similar?: boolean
  rule?: string
  for?: string
}

interface State {
  reason: string
  rule: string
  /** How long a grant lasts. Empty is for good. */
  span: string
  /** The answer that is on its way. */
  sending?: Choice
  /** Why the last answer did not settle the request. */
  problem?: string
  /** This tab's answer settled it, which the view may not say yet. */
  isSettled?: boolean
}

/** A person's answer to one request, from the first key until the host has it. */
export interface Draft extends State {
  edit(change: Partial<State>): void
  send(choice: Choice): Promise<void>
}

const BLANK: State = { reason: '', rule: '', span: '' }

/** Keeps a draft for each request, so that going to another loses nothing. */
export function useDrafts(): { of(id: string): Draft } {
  const [states] = useState(() => new Map<string, State>())
  const [, redraw] = useState({})

  function of(id: string): Draft {
    const now = (): State => states.get(id) ?? BLANK
    function edit(change: Partial<State>): void {
      states.set(id, { ...now(), ...change })
      redraw({})
    }
    async function send(choice: Choice): Promise<void> {
      if (now().sending) return
      edit({ sending: choice, problem: undefined })
      try {
        const answer = { ...choice, reason: now().reason.trim() || undefined }
        const { status, reason } = await post<{ status: string; reason?: string }>(`requests/${id}`, answer)
        edit(status === 'pending' ? { problem: `Still pending. ${reason}` } : { ...BLANK, isSettled: true })
      } catch (failure) {
        edit({ problem: (failure as Error).message })
      }
      edit({ sending: undefined })
    }
    return { ...now(), edit, send }
  }

  return { of }
}
