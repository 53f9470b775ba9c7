import * as z from 'zod'
import { cursor, message } from './message.js'
import { usage } from './usage.js'

/** A provider's own data on a part, which it wants back unchanged. */
const meta = z.record(z.string(), z.unknown()).optional()

/** `input` is the text that the model wrote, if that was not JSON. */
export const toolCall = z.object({
  type: z.literal('call'),
  id: z.string(),
  name: z.string(),
  input: z.unknown(),
  meta,
})
export type ToolCall = z.infer<typeof toolCall>

export const replyPart = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['text', 'reasoning']), text: z.string(), meta }),
  toolCall,
])
export type ReplyPart = z.infer<typeof replyPart>

export const toolResult = z.object({
  text: z.string(),
  isError: z.boolean().optional(),
  /** `data` is base64. */
  images: z.array(z.object({ mediaType: z.string(), data: z.string() })).optional(),
})
export type ToolResult = z.infer<typeof toolResult>

/** All that resume needs to know of what came before, so that it reads only the end of a transcript. */
const mark = z.object({
  run: z.int(),
  usage,
  inbox: cursor,
  turns: z.int(),
  /** Present while a turn is under way. */
  turn: z.object({ onlyPeers: z.boolean(), toldLead: z.boolean() }).optional(),
})
export type Mark = z.infer<typeof mark>

const at = z.number()
export const mailEntry = z.object({ kind: z.literal('mail'), at, messages: z.array(message) })
export const replyEntry = z.object({ kind: z.literal('reply'), at, parts: z.array(replyPart) })
export const resultEntry = toolResult.extend({ kind: z.literal('result'), at, callId: z.string(), name: z.string() })
/** Stands for everything before it but the last `keep` entries. */
export const summaryEntry = z.object({ kind: z.literal('summary'), at, text: z.string(), keep: z.int().nonnegative() })

/** What a member has seen and done. */
export const historyEntry = z.discriminatedUnion('kind', [mailEntry, replyEntry, resultEntry, summaryEntry])
export type HistoryEntry = z.infer<typeof historyEntry>
export type MailEntry = z.infer<typeof mailEntry>
export type ResultEntry = z.infer<typeof resultEntry>

export const transcriptLine = z.discriminatedUnion('kind', [
  mailEntry.extend({ mark }),
  replyEntry.extend({ mark }),
  summaryEntry.extend({ mark }),
  resultEntry,
  z.object({ kind: z.literal('began'), at, callId: z.string() }),
  z.object({ kind: z.literal('end'), at, mark }),
])
export type TranscriptLine = z.infer<typeof transcriptLine>

/** What a reply says, without its reasoning and calls. */
export const textOf = (parts: ReplyPart[]): string =>
  parts.map((part) => (part.type === 'text' ? part.text : '')).join('')
