/** A different 4 KB text for each number. */
export const fileText = (n, filler = 'lorem ipsum dolor sit amet ', length = 4096) =>
  `file ${n}\n`.padEnd(length, filler)

/**
 * A model that has its member read files 0 to `steps` - 1, one a step, and throws unless it is shown each in turn.
 * It keeps no state: the step is in the id of the last call.
 */
export const fakeModel = (steps, onStep = () => {}, length = 4096) => ({
  specificationVersion: 'v3',
  provider: 'fake',
  modelId: 'reader',
  async doStream({ prompt, tools = [] }) {
    const [last] = prompt.at(-1).content
    const step = last.type === 'tool-result' ? Number(last.toolCallId.slice(1)) + 1 : 0
    if (step > 0 && !(last.output.value.startsWith(`file ${step - 1}\n`) && last.output.value.length === length))
      throw new Error(`Step ${step} got the wrong text.`)
    const isWorking = step < steps && !prompt[0].content.startsWith('You are team-lead') && tools.length > 0
    onStep(step)
    const reply = isWorking
      ? { type: 'tool-call', toolCallId: `c${step}`, toolName: 'Read', input: `{"file_path":"files/${step}"}` }
      : { type: 'text-delta', id: 't', delta: 'Done.' }
    const finish = {
      type: 'finish',
      finishReason: { unified: isWorking ? 'tool-calls' : 'stop' },
      usage: { inputTokens: { total: 1 }, outputTokens: { total: 1 } },
    }
    return {
      stream: new ReadableStream({
        start: (stream) => {
          stream.enqueue(reply)
          stream.enqueue(finish)
          stream.close()
        },
      }),
    }
  },
})
