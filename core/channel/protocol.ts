import * as z from 'zod'
import { decision, inspection } from '../shapes/request.js'
import { message } from '../shapes/message.js'
import { toolInfo } from '../shapes/tool-info.js'
import { execParams, execResult } from '../shapes/exec.js'
import {
  historyEntry,
  mailEntry,
  replyPart,
  resultEntry,
  toolCall,
  toolResult,
  type ReplyPart,
} from '../shapes/entry.js'
import { memberSpec } from '../shapes/spec.js'
import { stepUsage, type StepUsage } from '../shapes/usage.js'
import type { Same } from '../shapes/same.js'

/** What came of one model call. */
export interface StepOutcome {
  /** Enters the history. */
  reply?: ReplyPart[]
  usage?: StepUsage
  /** Why the call failed. */
  error?: string
  /** How long the provider wants to be left alone. */
  retryMs?: number
  /** With `retryMs`: the fault may be this request's own, so only this member waits. */
  isAlone?: boolean
  /** Mail from the host to this member, which its next step takes. It starts no turn. */
  note?: string
}

const nothing = z.void()
const none = z.object({})

export const stepOutcome = z.object({
  reply: z.array(replyPart).optional(),
  usage: stepUsage.optional(),
  error: z.string().optional(),
  retryMs: z.number().optional(),
  isAlone: z.boolean().optional(),
  note: z.string().optional(),
})
true satisfies Same<z.output<typeof stepOutcome>, StepOutcome>

/** What a runtime may ask of the host. The host knows the member by its channel, so no message names a sender. */
export const hostMethods = {
  history: { params: none, result: z.array(historyEntry) },
  step: { params: z.object({ takeMail: z.boolean() }), result: z.object({ mail: mailEntry.optional() }) },
  endStep: { params: stepOutcome, result: nothing },
  stream: { params: z.object({ text: z.string() }), result: nothing },
  warn: { params: z.object({ text: z.string() }), result: nothing },
  reply: { params: z.object({ parts: z.array(replyPart) }), result: nothing },
  observe: { params: z.object({ call: toolCall, description: z.string() }), result: nothing },
  compact: {
    params: z.object({ summary: z.string(), keep: z.int().nonnegative() }),
    result: z.object({ instructions: z.string() }),
  },
  /** With `begin`, an allowed call is noted as begun before the answer comes back. */
  permit: { params: z.object({ call: inspection, begin: z.boolean() }), result: decision },
  /** Dry runs of reads, for `ToolContext.readable`. */
  readable: {
    params: z.object({ reads: z.array(inspection), approved: z.array(inspection) }),
    result: z.array(z.boolean()),
  },
  result: { params: z.object({ callId: z.string(), result: toolResult }), result: resultEntry },
  /** Runs a host tool, from the check of its input to its stored result. */
  call: { params: z.object({ callId: z.string() }), result: resultEntry },
  peek: { params: z.object({ from: z.int() }), result: z.object({ messages: z.array(message), next: z.int() }) },
  mode: { params: none, result: memberSpec.shape.mode },
  take: { params: z.object({ id: z.string() }), result: z.boolean() },
}
export type HostMethods = typeof hostMethods

export const turnParams = z.object({
  instructions: z.string(),
  tools: z.array(toolInfo),
  resumed: z.boolean(),
  openCalls: z.array(toolCall),
})

export const runtimeMethods = {
  init: { params: memberSpec, result: nothing },
  /** Cancelling it interrupts the member. */
  turn: { params: turnParams, result: z.object({ text: z.string() }) },
  exec: { params: execParams, result: execResult },
  plugin: { params: z.object({ name: z.string(), params: z.unknown() }), result: z.unknown() },
  /** Replies when the member's commands are gone. */
  stop: { params: z.object({ graceMs: z.number() }), result: nothing },
}
export type RuntimeMethods = typeof runtimeMethods
