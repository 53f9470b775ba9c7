// The floor: a bare `doStream` loop over an array. It validates and stores nothing.
import { fakeModel } from '../fake-model.mjs'
import { DESCRIPTION, INSTRUCTIONS, read, runAll, STEPS } from './work.mjs'

const model = fakeModel(STEPS)
const tools = [{ type: 'function', name: 'Read', description: DESCRIPTION, inputSchema: { type: 'object' } }]

await runAll(async () => {
  const prompt = [
    { role: 'system', content: INSTRUCTIONS },
    { role: 'user', content: [{ type: 'text', text: 'Read' }] },
  ]
  for (;;) {
    let call
    let text = ''
    for await (const part of (await model.doStream({ prompt, tools })).stream) {
      if (part.type === 'tool-call') call = { ...part, input: JSON.parse(part.input) }
      if (part.type === 'text-delta') text += part.delta
    }
    prompt.push({ role: 'assistant', content: [call ?? { type: 'text', text }] })
    if (!call) return { text, messages: prompt.length - 2 }
    const { toolCallId, toolName, input } = call
    const output = { type: 'text', value: read(input) }
    prompt.push({ role: 'tool', content: [{ type: 'tool-result', toolCallId, toolName, output }] })
  }
})
