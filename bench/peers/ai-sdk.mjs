// The AI SDK's own loop: one `streamText` a member, with `stopWhen`. It stores nothing, and its telemetry is opt-in.
import { stepCountIs, streamText, tool } from 'ai'
import { z } from 'zod'
import { DESCRIPTION, INSTRUCTIONS, nextCall, read, runAll, STEPS } from './work.mjs'

const DONE = [
  { type: 'text-start', id: 't' },
  { type: 'text-delta', id: 't', delta: 'Done.' },
  { type: 'text-end', id: 't' },
]

const model = {
  specificationVersion: 'v3',
  provider: 'fake',
  modelId: 'reader',
  supportedUrls: {},
  async doStream({ prompt }) {
    const [last] = prompt.at(-1).content
    const call = nextCall(last.toolCallId, last.output?.value)
    const reply = call
      ? [{ type: 'tool-call', toolCallId: call.id, toolName: 'Read', input: JSON.stringify(call.input) }]
      : DONE
    const finish = {
      type: 'finish',
      finishReason: { unified: call ? 'tool-calls' : 'stop' },
      usage: { inputTokens: { total: 1 }, outputTokens: { total: 1 } },
    }
    const start = (stream) => {
      for (const part of [...reply, finish]) stream.enqueue(part)
      stream.close()
    }
    return { stream: new ReadableStream({ start }) }
  },
}

const tools = {
  Read: tool({ description: DESCRIPTION, inputSchema: z.object({ file_path: z.string() }), execute: read }),
}

await runAll(async () => {
  const result = streamText({ model, tools, system: INSTRUCTIONS, prompt: 'Read', stopWhen: stepCountIs(STEPS + 1) })
  const last = (await result.steps).at(-1)
  return { text: last.text, messages: last.response.messages.length }
})
