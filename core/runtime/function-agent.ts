import type { Message } from '../shapes/message.js'
import type { ToolResult } from '../shapes/entry.js'
import type { MemberSpec } from '../shapes/spec.js'
import type { AgentDefinition, Turn } from '../plugin/agent.js'

export interface AgentContext {
  member: MemberSpec
  /** The mail that woke the member. */
  mail: Message[]
  /** An earlier host ended during this turn, so the function may have done part of its work on this mail. */
  resumed: boolean
  signal: AbortSignal
  /** Calls one of the member's tools, under the same approvals as a model. */
  call(tool: string, input?: Record<string, unknown>): Promise<ToolResult>
  /** Waits for the next message that matches. Other mail stays unread. */
  receive(matches?: (message: Message) => boolean, signal?: AbortSignal): Promise<Message>
}

/** A member that needs no model. It is called once a turn, and returns its closing text. */
export type AgentFunction = (context: AgentContext) => Promise<string | void> | string | void

export const functionAgent = (run: AgentFunction): AgentDefinition => ({
  name: 'function',
  callsModel: false,
  create: ({ spec }) => ({
    async turn(turn) {
      const earlier = turn.resumed ? await mailOfOpenTurn(turn) : []
      const mail = [...earlier, ...((await turn.step())?.messages ?? [])]
      await turn.endStep({})
      const returned = await run({
        member: spec,
        mail,
        resumed: turn.resumed,
        signal: turn.signal,
        call: turn.call,
        receive: (matches = () => true, signal) => turn.receive(matches, signal),
      })
      const text = typeof returned === 'string' ? returned : ''
      await turn.endStep({ reply: [{ type: 'text', text }] })
      return text
    },
  }),
})

/** A function's every finished turn ends with a reply that holds no call. */
async function mailOfOpenTurn(turn: Turn): Promise<Message[]> {
  const history = await turn.history()
  const lastEnd = history.findLastIndex((entry) => entry.kind === 'reply' && entry.parts[0]?.type === 'text')
  return history.slice(lastEnd + 1).flatMap((entry) => (entry.kind === 'mail' ? entry.messages : []))
}
