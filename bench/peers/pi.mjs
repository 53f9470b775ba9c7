// pi-agent-core: one `Agent` a member, with the model as its `streamFn`. It stores nothing.
import { Agent } from '@mariozechner/pi-agent-core'
import { createAssistantMessageEventStream, Type } from '@mariozechner/pi-ai'
import { DESCRIPTION, INSTRUCTIONS, nextCall, read, runAll } from './work.mjs'

const cost = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, total: 0 }

function streamFn({ api, provider, id }, { messages }) {
  const last = messages.at(-1)
  const call = nextCall(last.toolCallId, last.content[0].text)
  const message = {
    role: 'assistant',
    content: [
      call ? { type: 'toolCall', id: call.id, name: 'Read', arguments: call.input } : { type: 'text', text: 'Done.' },
    ],
    api,
    provider,
    model: id,
    usage: { input: 1, output: 1, cacheRead: 0, cacheWrite: 0, totalTokens: 2, cost },
    stopReason: call ? 'toolUse' : 'stop',
    timestamp: Date.now(),
  }
  const stream = createAssistantMessageEventStream()
  stream.push({ type: 'start', partial: message })
  stream.push({ type: 'done', reason: message.stopReason, message })
  return stream
}

const readTool = {
  name: 'Read',
  label: 'Read',
  description: DESCRIPTION,
  parameters: Type.Object({ file_path: Type.String() }),
  execute: async (_id, input) => ({ content: [{ type: 'text', text: read(input) }], details: {} }),
}

await runAll(async () => {
  const agent = new Agent({ initialState: { systemPrompt: INSTRUCTIONS, tools: [readTool] }, streamFn })
  await agent.prompt('Read')
  const { messages, errorMessage } = agent.state
  if (errorMessage) throw new Error(errorMessage)
  return { text: messages.at(-1).content[0].text, messages: messages.length - 1 }
})
