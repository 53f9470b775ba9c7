import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { scriptedModel } from 'swarmup/testing'
import { onTestFinished } from 'vitest'

/** A step that answers with an HTTP error. */
export const refuse =
  (status, message, headers = {}) =>
  () =>
    Promise.reject({ status, message, headers })

/** The test kit's scripted model behind the chat-completions protocol, on loopback. */
export async function modelServer(scripts = {}, { maxChars = Infinity } = {}) {
  const model = scriptedModel(scripts)
  const bodies = []

  async function answer(request, response) {
    const body = await json(request)
    bodies.push({ ...body, authorization: request.headers.authorization })
    const flaw = flawOf(body.messages)
    if (flaw) throw { status: 400, message: flaw }
    if (JSON.stringify(body.messages).length > maxChars)
      throw { status: 400, message: `This model's maximum context length is ${maxChars / 4} tokens.` }
    const tools = body.tools?.map((tool) => tool.function)
    const { stream } = await model.doStream({
      prompt: body.messages.map(toPrompt),
      tools,
      toolChoice: { type: body.tool_choice },
    })
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    const send = (choice, more) => response.write(`data: ${JSON.stringify({ choices: [choice], ...more })}\n\n`)
    let index = 0
    for await (const part of stream) {
      if (part.type === 'text-delta') send({ delta: { content: part.delta } })
      if (part.type === 'tool-call')
        send({
          delta: {
            tool_calls: [
              { index: index++, id: part.toolCallId, function: { name: part.toolName, arguments: part.input } },
            ],
          },
        })
    }
    send(
      { delta: {}, finish_reason: index ? 'tool_calls' : 'stop' },
      { usage: { prompt_tokens: 100, completion_tokens: 10 } },
    )
    response.end('data: [DONE]\n\n')
  }

  const url = await serve((request, response) =>
    answer(request, response).catch(({ status = 500, message, headers }) => {
      response
        .writeHead(status, { 'content-type': 'application/json', ...headers })
        .end(JSON.stringify({ error: { message } }))
    }),
  )
  return { ...model, url: `${url}/v1`, bodies }
}

/** A loopback server that ends with the test. */
export async function serve(listener) {
  const server = createServer(listener)
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  return `http://127.0.0.1:${server.address().port}`
}

/** Why a real provider would refuse this history: each call needs one result, straight after it. */
export function flawOf(messages) {
  let open = []
  for (const { role, tool_calls = [], tool_call_id } of [...messages, { role: 'end' }]) {
    if (role === 'tool' && open.shift() !== tool_call_id) return 'A result has no call.'
    if (role !== 'tool' && open.length > 0) return 'A call has no result.'
    if (role !== 'tool') open = tool_calls.map(({ id }) => id)
  }
}

function toPrompt({ role, content }) {
  if (role === 'system') return { role, content }
  if (role === 'tool') return { role, content: [{ type: 'tool-result', output: { value: content } }] }
  return { role, content: typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []) }
}
