import type { Message } from '../shapes/message.js'
import type { AgentFunction } from '../plugin/agent-function.js'
import type { AgentDefinition, Turn } from '../plugin/agent.js'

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
