import * as z from 'zod'

export const message = z.object({
  id: z.string(),
  type: z.enum([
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
  ]),
  /** A member's name, `user`, or `(host)` for a notice. The host sets it. */
  from: z.string(),
  to: z.string(),
  at: z.number(),
  text: z.string(),
  data: z.record(z.string(), z.unknown()).optional(),
  /**
   * - `wake`: an idle reader wakes.
   * - `later`: it waits for the reader's next turn, or until the team is quiet.
   * - `silent`: it waits for the reader's next turn, and starts none.
   * - `record`: no model reads it. It is the trace of something that the host did.
   */
  delivery: z.enum(['wake', 'later', 'silent', 'record']),
})
export type Message = z.infer<typeof message>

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
