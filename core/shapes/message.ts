import * as z from 'zod'
import type { Same } from './same.js'

/** `text` is what members and people write. A `report` or `task_notification` ends a turn. The host writes the rest. */
export type MessageType =
  | 'text'
  | 'report'
  | 'task_notification'
  | 'permission_request'
  | 'permission_response'
  | 'sandbox_permission_request'
  | 'sandbox_permission_response'
  | 'plan_approval_request'
  | 'plan_approval_response'
  | 'shutdown_request'
  | 'shutdown_response'
  | 'mode_set_request'
  | 'team_permission_update'

/** One piece of mail, to one reader. */
export interface Message {
  id: string
  type: MessageType
  /** A member's name, `user`, or `(host)` for a notice. The host sets it. */
  from: string
  /** A member's name, or `user`. */
  to: string
  /** When it was sent, in milliseconds since 1970. */
  at: number
  text: string
  /** For programs, as JSON. No model reads it. */
  data?: Record<string, unknown>
  /**
   * - `wake`: an idle reader wakes.
   * - `later`: it waits for the reader's next turn, or until the team is quiet.
   * - `silent`: it waits for the reader's next turn, and starts none.
   * - `record`: no model reads it. It is the trace of something that the host did.
   */
  delivery: 'wake' | 'later' | 'silent' | 'record'
}

/** Mail to send. */
export interface Outgoing {
  /** A name, an agent id, `user`, or `all` for every other member. */
  to: string
  text: string
  /** A member's name or `user`. Default: a notice from the host, which `onMessage` does not see. */
  from?: string
  /** Default: `text`. The list is closed, so mark a sort of your own in `data`. */
  type?: MessageType
  /** For programs, as JSON. No model reads it. */
  data?: Record<string, unknown>
  /** Default: `wake`. */
  delivery?: Message['delivery']
}

export const message = z.object({
  id: z.string(),
  type: z.enum(
    [
      'text',
      'report',
      'task_notification',
      'permission_request',
      'permission_response',
      'sandbox_permission_request',
      'sandbox_permission_response',
      'plan_approval_request',
      'plan_approval_response',
      'shutdown_request',
      'shutdown_response',
      'mode_set_request',
      'team_permission_update',
    ],
    { error: 'There is no such type of mail. Leave it out, and mark a sort of your own in `data`.' },
  ),
  from: z.string(),
  to: z.string(),
  at: z.number(),
  text: z.string(),
  data: z.record(z.string(), z.unknown()).optional(),
  delivery: z.enum(['wake', 'later', 'silent', 'record']),
})
true satisfies Same<z.output<typeof message>, Message>

/** Where unread mail starts in an inbox, and which later lines a predicate took out of order. */
export const cursor = z.object({ offset: z.int(), seq: z.int(), skip: z.array(z.int()).optional() })
export type Cursor = z.infer<typeof cursor>

/** Mail as a model reads it. No text can close its own envelope or open another. */
export const renderMail = (messages: Message[]): string =>
  messages
    .map(({ from, type, text }) => {
      const body = text.replace(/<(?=\s{0,8}\/?\s{0,8}swarm-mail)/gi, '&lt;')
      return `<swarm-mail from="${from}"${type === 'text' ? '' : ` type="${type}"`}>\n${body}\n</swarm-mail>`
    })
    .join('\n')
