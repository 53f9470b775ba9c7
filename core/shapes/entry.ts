import * as z from 'zod'
import { cursor, message, type Message } from './message.js'
import { usage } from './usage.js'
import type { Same } from './same.js'

/** A call of a tool, as the agent made it. */
export interface ToolCall {
  type: 'call'
  id: string
  /** The tool's name. */
  name: string
  /** Not yet checked. It is the text that the model wrote, if that was not JSON. */
  input: unknown
  /** A provider's own data on a part, which it wants back unchanged. */
  meta?: Record<string, unknown>
}

/** What an agent says or thinks. */
export interface TextPart {
  type: 'text' | 'reasoning'
  text: string
  /** A provider's own data on a part, which it wants back unchanged. */
  meta?: Record<string, unknown>
}

export type ReplyPart = TextPart | ToolCall

export interface ToolResult {
  text: string
  /** The call failed or was refused, and `text` says why. */
  isError?: boolean
  /** `data` is base64. */
  images?: { mediaType: string; data: string }[]
}

/** Mail that the member has read. */
export interface MailEntry {
  kind: 'mail'
  /** Milliseconds since 1970. */
  at: number
  messages: Message[]
}

/** One reply of the member's agent. */
export interface ReplyEntry {
  kind: 'reply'
  at: number
  parts: ReplyPart[]
}

/** What came of a call. */
export interface ResultEntry extends ToolResult {
  kind: 'result'
  at: number
  /** The `id` of the `ToolCall`. */
  callId: string
  /** The tool's name. */
  name: string
}

/** Stands for everything before it but the last `keep` entries. */
export interface SummaryEntry {
  kind: 'summary'
  at: number
  text: string
  keep: number
}

/** What a member has seen and done. */
export type HistoryEntry = MailEntry | ReplyEntry | ResultEntry | SummaryEntry

const meta = z.record(z.string(), z.unknown()).optional()

export const toolCall = z.object({
  type: z.literal('call'),
  id: z.string(),
  name: z.string(),
  input: z.unknown(),
  meta,
})
true satisfies Same<z.output<typeof toolCall>, ToolCall>

export const replyPart = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['text', 'reasoning']), text: z.string(), meta }),
  toolCall,
])
true satisfies Same<z.output<typeof replyPart>, ReplyPart>

export const toolResult = z.object({
  text: z.string(),
  isError: z.boolean().optional(),
  images: z.array(z.object({ mediaType: z.string(), data: z.string() })).optional(),
})
true satisfies Same<z.output<typeof toolResult>, ToolResult>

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
export const summaryEntry = z.object({ kind: z.literal('summary'), at, text: z.string(), keep: z.int().nonnegative() })

export const historyEntry = z.discriminatedUnion('kind', [mailEntry, replyEntry, resultEntry, summaryEntry])
true satisfies Same<z.output<typeof historyEntry>, HistoryEntry>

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
